#pragma once

#include <thread>

#include "ide/daemon.hpp"
#include "project/project.hpp"

namespace korun::ops {

struct DaemonRequest {
  std::string socket;
  std::string ide = "auto";
  bool hands_off = true;
  double handoff_cooldown = 2;
};

// Until it is stopped. Fault::conflict if another daemon has the socket.
Result<> run_autopilot_daemon(const project::Caller& caller, const DaemonRequest& request);

// A daemon with no handoff, on a thread of this process.
class OwnDaemon {
 public:
  // `project` must outlive it.
  OwnDaemon(const project::Project& project, const Path& socket, ide::SocketListener listener);

 private:
  std::jthread thread_;
};

}  // namespace korun::ops
