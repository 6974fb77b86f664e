#pragma once

#include <memory>

#include "util/net/http.hpp"

namespace korun {

struct WebRequest {
  std::string method;
  Strings segments;                          // of the path, each decoded
  std::map<std::string, std::string> query;  // decoded
  HttpHeaders headers;                       // names in lower case
  std::string body;                          // not yet read when the request is admitted
  bool is_from_owner = false;                // from a program on this machine, of the user who runs the server

  std::string header(const std::string& name) const;  // empty if absent
  std::string path() const { return "/" + join(segments, "/"); }
};

struct WebResponse {
  int status = 200;
  std::string type;
  std::string body;
  HttpHeaders headers;
};

// Fills in the segments and the query from a target such as /a/b%20c?d=e.
void read_target(std::string_view target, WebRequest& request);

// One end of an open WebSocket. It may be used from any thread, also after the other end has gone.
class SocketLink {
 public:
  SocketLink() = default;
  SocketLink(const SocketLink&) = delete;
  virtual ~SocketLink() = default;
  // Queues a text message. A peer that lets too much pile up is dropped, so it holds up nobody else.
  virtual void send(std::shared_ptr<const std::string> text) = 0;
  void send(std::string text) { send(std::make_shared<const std::string>(std::move(text))); }
};

// For one connection. They are called one at a time.
struct SocketHandlers {
  std::function<void(std::string_view)> on_message;
  std::function<void()> on_close;
};

}  // namespace korun
