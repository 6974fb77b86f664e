#include "faces/cli/commands/commands.hpp"
#include "faces/cli/console.hpp"
#include "faces/cli/terminal.hpp"
#include "faces/http/dashboard.hpp"
#include "faces/http/integrations.hpp"
#include "faces/http/webhook.hpp"
#include "ops/setup/configuring.hpp"
#include "util/os/switch_variable.hpp"

namespace korun::cli {
namespace {

std::vector<Option> listen_options(http::ListenOptions& listen) {
  return {{"--host", &listen.host, fmt::format("The address to listen on (default: {})", listen.host)},
          {"--port", &listen.port, fmt::format("The port; 0 takes any (default: {})", listen.port)},
          {"--allow-host", &listen.allowed_hosts,
           "Another name under which it is reached, as through a proxy; repeatable"}};
}

int number_variable(const std::string& name, int unset) {
  return static_cast<int>(std::clamp<std::int64_t>(parse_integer(variable(name)).value_or(unset), 0, INT_MAX));
}

std::string reach_of(const http::ServerAddress& address) {
  return address.on_loopback ? "Other users of this machine are kept out. Changes need the token"
                             : "Other machines can connect, without encryption, and every request needs the token";
}

// Flags win over what `korun configure` has saved.
Result<> apply_saved_defaults(const Invocation& invocation, http::ServeOptions& options) {
  const Json saved =
      TRY(ops::saved_dashboard_defaults(tickets::find_project(invocation.folder).value_or(invocation.folder)));
  const Json& serve = field(saved, "serve");
  const auto given = [&](const char* flag) { return has(invocation.flags, flag); };
  if (!given("--host") && !text_at(serve, "host").empty()) options.listen.host = text_at(serve, "host");
  if (!given("--host") && (given("--lan") || field(serve, "lan") == true)) options.listen.host = "0.0.0.0";
  if (!given("--port") && field(serve, "port").is_number_unsigned())
    options.listen.port = static_cast<int>(std::min(number_at(serve, "port"), 1e9));
  if (!given("--port") && field(serve, "auto_port") == true) options.listen.auto_port = true;
  if (options.queue.empty() && text_at(saved, "queue_name") != "default") options.queue = text_at(saved, "queue_name");
  return {};
}

Result<int> run_dashboard(const Invocation& invocation, http::ServeOptions options) {
  Console console(invocation, stderr);
  console.finish();
  options.on_listening = [](const http::ServerAddress& address, const std::string& link) {
    write_out(
        fmt::format("korun serves this project at {}\n{} in that link. Ctrl-C stops it.\n", link, reach_of(address)));
  };
  TRY(http::serve_dashboard(console.caller(), options));
  return 0;
}

CommandSpec dashboard_command(std::string name) {
  const auto given = std::make_shared<std::pair<http::ServeOptions, bool>>();
  http::ServeOptions& serve = given->first;
  serve = {.listen = {.port = 8765, .auto_port = switch_variable("KORU_SERVE_AUTO_PORT", false)},
           .opens_browser = true};
  auto options = listen_options(serve.listen);
  append(options, {{"--lan", &given->second, "Listen on every address"},
                   {"--auto-port", &serve.listen.auto_port, "If the port is taken, take another"},
                   {"--open,!--no-open", &serve.opens_browser, "Whether to open a browser (default: yes)"},
                   {"--queue-name", &serve.queue, "The queue that the brief takes its ticket from"}});
  const auto run = [given](const Invocation& invocation) -> Result<int> {
    TRY(apply_saved_defaults(invocation, given->first));
    return run_dashboard(invocation, given->first);
  };
  return {std::move(name), "Serve the dashboard and the HTTP API", options, run};
}

CommandSpec api_server_command(std::string name) {
  const auto given = std::make_shared<http::ServeOptions>(http::ServeOptions{.listen = {.port = 8790}});
  return {std::move(name), "As `korun serve --port 8790 --no-open`", listen_options(given->listen),
          [given](const Invocation& invocation) { return run_dashboard(invocation, *given); }};
}

CommandSpec webhook_command(std::string name) {
  struct Arguments {
    http::WebhookOptions webhook{.listen = {.port = number_variable("KORU_LOCAL_SERVICE_PORT", 18766)}};
    int kept_events = number_variable("KORU_LOCAL_SERVICE_MAX_EVENTS", 256);
    int tickets_per_hour = static_cast<int>(ops::AlertRules().tickets_per_hour);
  };
  const auto given = std::make_shared<Arguments>();
  if (const auto host = variable("KORU_LOCAL_SERVICE_HOST"); !host.empty()) given->webhook.listen.host = host;
  auto options = listen_options(given->webhook.listen);
  append(options, {{"--tickets-per-hour", &given->tickets_per_hour,
                    fmt::format("The most that alerts may make (default: {})", given->tickets_per_hour)},
                   {"--sprint", &given->webhook.rules.sprint, "Their sprint (default: current)"},
                   {"--max-events", &given->kept_events, "How many of /event's objects to keep (default: 256)"}});
  const auto run = [given](const Invocation& invocation) -> Result<int> {
    if (given->kept_events < 1 || given->kept_events > 10'000)
      return fail(Fault::bad_input, "--max-events must be from 1 to 10000");
    http::WebhookOptions& webhook = given->webhook;
    webhook.kept_events = given->kept_events;
    webhook.rules.tickets_per_hour = given->tickets_per_hour;
    webhook.on_listening = [](const http::ServerAddress& address) {
      write_out(fmt::format("korun takes alerts at {0}/alertmanager and {0}/probe-failure\n{1}{2}: token={3}\n",
                            address.base(), reach_of(address),
                            address.on_loopback ? ", but your own alerts do not" : "", address.token));
    };
    Console console(invocation, stderr);
    console.finish();
    TRY(http::serve_webhook(console.caller(), webhook));
    return 0;
  };
  return {std::move(name), "Serve the webhook that turns alerts into tickets", options, run};
}

CommandSpec invoke_command() {
  struct Arguments {
    std::string id;
    std::string method = "run";
    std::string body = "{}";
  };
  const auto given = std::make_shared<Arguments>();
  const auto run = [given](const Invocation& invocation) -> Result<int> {
    const std::string text = given->body.starts_with('@') ? TRY(read_file(given->body.substr(1))) : given->body;
    const Json body = TRY(parse_json(without_bom(text), "--body"));
    const Json result =
        TRY(http::invoke_integration(Console(invocation, stderr).caller(), given->id, given->method, body));
    write_json(result);
    return 0;
  };
  return {"invoke",
          "Run one integration, and print its result",
          {{"id", &given->id, "Such as scan.apply", {}, true},
           {"--method", &given->method, "One of its methods (default: the first)"},
           {"--body", &given->body, "Its arguments: a JSON object, or @FILE"}},
          run};
}

CommandSpec api_command() {
  const auto list = [](const Invocation&) -> Result<int> {
    write_json({{"integrations", http::list_integrations()}});
    return 0;
  };
  return {.name = "api",
          .help = "Call operations by name, with JSON in and out",
          .subcommands = {{"list", "Name the integrations", {}, list},
                          invoke_command(),
                          api_server_command("http"),
                          api_server_command("serve"),
                          dashboard_command("dashboard"),
                          mcp_serve_command("mcp"),
                          webhook_command("local")}};
}

}  // namespace

Result<int> serve_wizard(const Invocation& invocation, ops::WizardSetup setup, int port, bool opens_browser) {
  return run_dashboard(
      invocation,
      {.listen = {.port = port}, .opens_browser = opens_browser, .page = "/wizard", .wizard = std::move(setup)});
}

std::vector<CommandSpec> http_server_commands() {
  return {dashboard_command("serve"), webhook_command("local-serve"), api_command()};
}

}  // namespace korun::cli
