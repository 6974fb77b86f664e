#include "faces/http/dashboard.hpp"

#include <unistd.h>

#include <thread>

#include "faces/http/metrics.hpp"
#include "faces/http/project_watch.hpp"
#include "faces/http/routes.hpp"
#include "faces/http/socket_commands.hpp"
#include "ops/runs/replay.hpp"
#include "ops/tickets/ticket_edits.hpp"
#include "util/os/environment.hpp"
#include "util/process/detached.hpp"

namespace korun::http {
namespace {

constexpr std::size_t kept_feed_events = 200;

// Where koru's scripts look for the server. It holds no token.
Result<> record_endpoint(const project::Caller& caller, const ServerAddress& address) {
  if (!ops::store_near(caller).initialised()) return {};
  const Json endpoint = {{"host", address.host}, {"http_base", address.base()}, {"lan", !address.on_loopback},
                         {"pid", getpid()},      {"port", address.port},        {"urls", {address.base() + "/"}}};
  const project::Project project(caller, caller.folder, {}, {});
  return project.write_own_file(".planfile/.koru/serve-endpoint.json", dump_json(endpoint, 2) + "\n",
                                Durability::cached);
}

Result<pid_t> open_in_browser(const std::string& link) {
  const std::string named = variable("BROWSER");
  return start_detached({named.empty() ? "xdg-open" : named.substr(0, named.find(':')), link}, "/", "/dev/null", {});
}

}  // namespace

Result<> serve_dashboard(const project::Caller& caller, const ServeOptions& options) {
  RouteServer server = TRY(RouteServer::open(options.listen));
  EventFeed feed(kept_feed_events);
  // A request has nobody to ask, so what needs trust is refused.
  const project::Caller served{tickets::find_project(caller.folder).value_or(caller.folder), caller.stop, caller.sink};
  TicketEvents ticket_events(ops::store_near(served), feed);
  const ServerContext context{server.address(), options.queue, feed, ticket_events, options.wizard};
  TRY(record_endpoint(served, server.address()));
  // So that the first query of a large journal finds its index.
  const std::jthread indexer([&] { std::ignore = ops::read_trace(served, {.corr = "none"}); });
  const std::jthread watcher(
      [&](const std::stop_token& stop) { watch_project(served.folder, feed, ticket_events, stop); });
  const Routes routes = all_routes(context);
  const auto open_socket = [&](bool has_token, const std::shared_ptr<SocketLink>& link) {
    link->send(dump_json({{"ok", true}, {"message", "korun is ready. Send 'help' for the commands."}}));
    feed.join(link);
    const auto answer = [&, link, has_token](std::string_view text) {
      if (!trim(text).empty()) link->send(dump_json(run_ticket_command(text, routes, served, has_token)));
    };
    return SocketHandlers{answer, [&feed, link] { feed.leave(link.get()); }};
  };
  options.on_listening(server.address(), server.address().with_token(options.page));
  const std::string link = server.address().with_owners_token(options.page);
  if (const auto opened = options.opens_browser ? open_in_browser(link) : 0; !opened && caller.sink)
    caller.sink({events::Notice{opened.error().message + ". Open the link yourself."}});
  server.run({routes, [&] { return project_metrics(served); }, open_socket}, served);
  return {};
}

}  // namespace korun::http
