#include "faces/http/route_server.hpp"

#include "faces/http/metrics.hpp"
#include "faces/http/openapi.hpp"
#include "faces/http/secret_masker.hpp"
#include "util/core/hash.hpp"
#include "util/formats/url.hpp"
#include "util/os/environment.hpp"

namespace korun::http {
namespace {

constexpr std::size_t shortest_token = 16;

Result<std::unique_ptr<WebServer>> bind_as_asked(const ListenOptions& options) {
  constexpr int ports_to_try = 32;
  for (int port = options.port;; ++port) {
    auto server = WebServer::bind(options.host, port < options.port + ports_to_try && port <= UINT16_MAX ? port : 0);
    if (server || server.error().fault != Fault::conflict) return server;
    if (!options.auto_port) return fail("{}. Choose another with --port, or free it.", server.error().message);
  }
}

int status_for(Fault fault, const WebRequest& request) {
  static const std::map<Fault, int> statuses = {{Fault::bad_input, 400},
                                                {Fault::missing, 404},
                                                {Fault::conflict, 409},
                                                {Fault::unavailable, 503},
                                                {Fault::cancelled, 503}};
  // A change mostly fails because it is not allowed as things stand, as when the gates refuse it.
  return statuses.contains(fault) ? statuses.at(fault) : request.method == "GET" ? 500 : 422;
}

// One request's fault must not end the server. The token's holder has no mask.
WebResponse answer_safely(const Route& route, const WebRequest& request, const project::Caller& caller,
                          const ReaderMask& mask) {
  try {
    auto reply = call_route(route, request, caller, !mask, mask);
    return reply ? *std::move(reply) : error_reply(status_for(reply.error().fault, request), reply.error().message);
  } catch (const std::exception& error) {
    return error_reply(500, error.what());
  }
}

class MaskedLink final : public SocketLink {
 public:
  MaskedLink(std::shared_ptr<SocketLink> link, std::shared_ptr<SecretMasker> keys)
      : link_(std::move(link)), keys_(std::move(keys)) {}
  void send(std::shared_ptr<const std::string> text) override { link_->send(keys_->mask(*text)); }

 private:
  std::shared_ptr<SocketLink> link_;
  std::shared_ptr<SecretMasker> keys_;
};

}  // namespace

std::string ServerAddress::base() const {
  const std::string name = host == "0.0.0.0" ? "127.0.0.1" : host == "::" ? "::1" : host;
  return fmt::format("http://{}:{}", name.contains(':') ? "[" + name + "]" : name, port);
}

std::string ServerAddress::with_token(std::string_view page) const {
  return fmt::format("{}{}?token={}", base(), page, percent_encoded(token));
}

std::string ServerAddress::with_owners_token(std::string_view page) const {
  return fmt::format("{}{}?token={}", base(), page, owners_token);
}

Result<RouteServer> RouteServer::open(const ListenOptions& options) {
  const std::string given(trim(variable("KORUN_SERVE_TOKEN")));
  if (!given.empty() && given.size() < shortest_token)
    return fail(Fault::bad_input, "KORUN_SERVE_TOKEN needs {} characters or more; try `openssl rand -hex 24`",
                shortest_token);
  if (options.port > UINT16_MAX) return fail(Fault::bad_input, "{} is no port; choose one up to 65535", options.port);
  RouteServer made;
  made.server_ = TRY(bind_as_asked(options));
  made.access_ = {
      given.empty() ? random_hex(24) : given, made.server_->on_loopback(), {lower(options.host)}, random_hex(24)};
  made.address_ = {options.host, made.server_->port(), made.access_.on_loopback, made.access_.token,
                   made.access_.owners_token};
  for (const auto& name : options.allowed_hosts) made.access_.host_names.push_back(lower(name));
  if (!made.access_.on_loopback) append(made.access_.host_names, {lower(host_name()), lower(host_name()) + ".local"});
  return made;
}

std::optional<WebResponse> RouteServer::refusal(const WebRequest& request, const Route* route,
                                                const RouteSite& site) const {
  if (const std::string sign = access_.foreign_sign(request); !sign.empty()) return error_reply(403, sign);
  const bool is_local = access_.on_loopback && request.is_from_owner;
  if ((route != nullptr ? route->needs_token(is_local) : !is_local) && !access_.is_shown_token(request)) {
    WebResponse reply = error_reply(
        401,
        fmt::format("{} needs the token that the server printed: open its link, or send `Authorization: Bearer TOKEN`",
                    is_local || !access_.on_loopback ? "this" : "this server is another user's, so each request"));
    reply.headers["WWW-Authenticate"] = "Bearer";
    return reply;
  }
  const bool wants_socket = site.open_socket && lower(request.header("upgrade")).contains("websocket");
  if (wants_socket ? request.path() == "/ws" : route != nullptr) return std::nullopt;
  return error_reply(404, "there is no such route; /openapi.json lists them");
}

void RouteServer::run(RouteSite site, const project::Caller& caller) {
  RequestMetrics requests;
  site.routes.push_back({"GET", "/metrics", "Prometheus metrics", {}, [&](const RouteCall&) -> Result<WebResponse> {
                           return text_reply(TRY(site.metrics()) + requests.text(), "text/plain; version=0.0.4");
                         }});
  for (const char* path : {"/openapi.json", "/api/v1/openapi.json", "/docs/openapi.json"}) {
    site.routes.push_back({"GET", path, "This description", {}, [&](const RouteCall&) {
                             return json_reply(describe_routes(site.routes, access_.on_loopback));
                           }});
  }
  const auto keys = std::make_shared<SecretMasker>(caller.folder, Strings{access_.token, access_.owners_token});
  WebSite web{.limits = site.limits};
  web.admit = [&](const WebRequest& request) {
    const Route* route = find_route(site.routes, request);
    auto refused = refusal(request, route, site);
    if (refused) requests.count(route, refused->status, {});
    return refused;
  };
  web.answer = [&](const WebRequest& request) {
    const auto start = std::chrono::steady_clock::now();
    const Route* route = find_route(site.routes, request);
    if (route == nullptr) return error_reply(400, "this route is a WebSocket");
    const bool has_token = access_.is_shown_token(request);
    WebResponse reply =
        answer_safely(*route, request, caller, has_token ? ReaderMask() : std::bind_front(&SecretMasker::mask, keys));
    // The token's holder gets tickets as they are, as the page saves what it was shown.
    if (!has_token && !reply.type.starts_with("text/html")) reply.body = keys->mask(std::move(reply.body));
    requests.count(route, reply.status, std::chrono::steady_clock::now() - start);
    return reply;
  };
  if (site.open_socket) {
    web.open_socket = [&](const WebRequest& request, const std::shared_ptr<SocketLink>& link) {
      const bool has_token = access_.is_shown_token(request);
      return site.open_socket(has_token, has_token ? link : std::make_shared<MaskedLink>(link, keys));
    };
  }
  server_->run(web, caller.stop);
}

}  // namespace korun::http
