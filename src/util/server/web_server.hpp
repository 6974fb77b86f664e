#pragma once

#include "util/server/message.hpp"

namespace korun {

struct WebLimits {
  std::size_t body = std::size_t{1} << 20U;  // of a request, and of a WebSocket's message
  std::size_t connections = 512;
  std::size_t sockets = 256;  // of those. A WebSocket never makes way, so they must not take every place
  std::size_t backlog = std::size_t{32} << 20U;  // bytes queued for one WebSocket
  Duration patience = std::chrono::seconds(10);  // to send a request's head; its body; to take a part of the reply
};

// What a server does. These run on its threads, several at once, and may block.
struct WebSite {
  // Sees the head of every request, a WebSocket's too, and refuses it by giving a response. It must not block.
  std::function<std::optional<WebResponse>(const WebRequest&)> admit;
  std::function<WebResponse(const WebRequest&)> answer;
  // Takes an admitted request for a WebSocket. Empty if there are none.
  std::function<SocketHandlers(const WebRequest&, std::shared_ptr<SocketLink>)> open_socket;
  WebLimits limits;
};

// HTTP/1.1 and WebSocket on one port.
class WebServer {
 public:
  // Port 0 takes any free one. Fault::conflict if the port is in use.
  static Result<std::unique_ptr<WebServer>> bind(const std::string& host, int port);

  WebServer() = default;
  WebServer(const WebServer&) = delete;
  virtual ~WebServer() = default;

  virtual int port() const = 0;
  // Whether only this machine can connect.
  virtual bool on_loopback() const = 0;
  // Serves until `stop` is requested, and then waits for the answers under way.
  virtual void run(const WebSite& site, const std::stop_token& stop) = 0;
};

}  // namespace korun
