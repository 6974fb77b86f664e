#pragma once

#include "util/server/message.hpp"

namespace korun {

// A WebSocket to a ws:// address, for one thread at a time.
class SocketClient {
 public:
  // Fault::unavailable if nothing answers there, or it refuses.
  static Result<std::unique_ptr<SocketClient>> connect(const std::string& url, const Scope& scope);

  SocketClient() = default;
  SocketClient(const SocketClient&) = delete;
  virtual ~SocketClient() = default;

  virtual Result<> send(std::string_view text) = 0;
  // The next message, of at most 32 MiB; none if the time ran out. Fault::unavailable once the server has gone, and
  // Fault::cancelled on a stop.
  virtual Result<std::optional<std::string>> receive(Duration longest) = 0;
};

}  // namespace korun
