#pragma once

#include "faces/http/access.hpp"
#include "faces/http/route.hpp"
#include "util/server/web_server.hpp"

namespace korun::http {

struct ListenOptions {
  std::string host = "127.0.0.1";
  int port = 0;
  bool auto_port = false;  // if it is taken, the next ones and then any
  Strings allowed_hosts;
};

struct ServerAddress {
  std::string host;  // as it was given
  int port = 0;
  bool on_loopback = true;
  std::string token;
  std::string owners_token;  // as in ServerAccess

  // "http://127.0.0.1:8765", by which this machine reaches it.
  std::string base() const;
  std::string with_token(std::string_view page) const;
  // The same for a browser's command line: it lets no other user in.
  std::string with_owners_token(std::string_view page) const;
};

struct RouteSite {
  Routes routes;  // /metrics and /openapi.json are added
  std::function<Result<std::string>()> metrics;
  // For /ws, if there is one.
  std::function<SocketHandlers(bool has_token, std::shared_ptr<SocketLink>)> open_socket;
  WebLimits limits;
};

// Answers routes for one project, to those who may ask.
class RouteServer {
 public:
  // The token is KORUN_SERVE_TOKEN, or a new one.
  static Result<RouteServer> open(const ListenOptions& options);

  const ServerAddress& address() const { return address_; }
  // Until the caller stops.
  void run(RouteSite site, const project::Caller& caller);

 private:
  std::optional<WebResponse> refusal(const WebRequest& request, const Route* route, const RouteSite& site) const;

  std::unique_ptr<WebServer> server_;
  ServerAddress address_;
  ServerAccess access_;
};

}  // namespace korun::http
