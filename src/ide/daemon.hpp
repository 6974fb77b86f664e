#pragma once

#include "domain/event.hpp"
#include "ide/unix_socket.hpp"
#include "util/core/time.hpp"
#include "util/secrets/secrets.hpp"

namespace korun::ide {

struct DaemonSetup {
  Path socket;
  Path project;
  Secrets secrets;  // kept out of its logs
  Duration handoff_cooldown{};
  // These two are called on a thread of their own.
  std::function<Result<std::string>()> brief;         // for a chat whose session has ended; empty for no handoff
  std::function<Json(const Path& folder)> ticket_in;  // {ticket, name, status}; or an empty object
};

// Speaks koru's autopilot protocol until a peer or the context stops it. Emits autopilot.log with each audit record.
void serve_autopilot(const SocketListener& listener, const DaemonSetup& setup, const Context& context);

}  // namespace korun::ide
