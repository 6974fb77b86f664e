#include <poll.h>
#include <unistd.h>

#include "faces/cli/commands/commands.hpp"
#include "faces/cli/console.hpp"
#include "faces/cli/terminal.hpp"
#include "ops/setup/configuring.hpp"

namespace korun::cli {
namespace {

struct ConfigureArguments {
  Strings set, unset;
  std::string workspace, ide, queue_name, host;
  int port = 0;
  bool lan = false, no_lan = false, auto_port = false, no_auto_port = false;
  bool non_interactive = false;
  ops::DashboardDefaults dashboard;
  std::string format = "text";
};

Result<ops::DashboardDefaults> dashboard_request(const ConfigureArguments& given) {
  if ((given.lan && given.no_lan) || (given.auto_port && given.no_auto_port))
    return fail(Fault::bad_input, "a flag cannot go with its --no- form");
  if (given.port > 65535) return fail(Fault::bad_input, "--port can be at most 65535");
  ops::DashboardDefaults request = given.dashboard;
  Json& values = request.values;
  if (!given.workspace.empty()) values["workspace"] = real_path(given.workspace).string();
  if (!given.ide.empty()) values["ide"] = given.ide;
  if (!given.queue_name.empty()) values["queue_name"] = given.queue_name;
  if (!given.host.empty()) values["serve"]["host"] = given.host;
  if (given.port != 0) values["serve"]["port"] = given.port;
  if (given.lan || given.no_lan) values["serve"]["lan"] = given.lan;
  if (given.auto_port || given.no_auto_port) values["serve"]["auto_port"] = given.auto_port;
  request.with_features = request.with_features || !request.enable.empty() || !request.disable.empty();
  return request;
}

std::string shell_exports(const Json& config) {
  const Json& serve = field(config, "serve");
  std::vector<std::pair<const char*, std::string>> values = {
      {"KORU_PROJECT", text_at(config, "project")},
      {"KORU_WORKSPACE", text_at(config, "workspace")},
      {"KORU_AUTOPILOT_INSTANCE", text_at(config, "ide")},
      {"KORU_QUEUE_NAME", text_at(config, "queue_name")},
      {"KORU_SERVE_HOST", text_at(serve, "host")},
      {"KORU_SERVE_PORT", fmt::format("{}", number_at(serve, "port"))},
      {"KORU_SERVE_AUTO_PORT", field(serve, "auto_port") == true ? "1" : "0"}};
  if (field(serve, "lan") == true) values.emplace_back("KORU_SERVE_LAN", "1");
  std::string text;
  for (const auto& [name, value] : values) text += fmt::format("export {}={}\n", name, shell_quote(printable(value)));
  return text;
}

Result<std::string> ask_for_setting(std::string_view question, const std::stop_token& stop) {
  write_out(fmt::format("{}: ", question), stderr);
  for (pollfd input{STDIN_FILENO, POLLIN, 0}; poll(&input, 1, 100) <= 0;) {
    if (stop.stop_requested()) return fail(Fault::cancelled, "stopped");
  }
  std::array<char, 4096> typed{};
  if (read(STDIN_FILENO, typed.data(), typed.size() - 1) <= 0) return fail(Fault::bad_input, "nothing was changed");
  return std::string(trim(typed.data()));
}

Result<Strings> ask_for_settings(const std::stop_token& stop) {
  constexpr std::array questions = {std::pair{"providers.default.type", "The kind of model server (ollama or openai)"},
                                    std::pair{"providers.default.base_url", "Its address"},
                                    std::pair{"providers.default.model", "The model"},
                                    std::pair{"work.jobs", "How many tickets at once"},
                                    std::pair{"work.max_attempts", "How many attempts for each lane"},
                                    std::pair{"work.land", "Where changes land (checkout, commit or branch)"}};
  write_out("An empty answer leaves a setting as it is.\n", stderr);
  Strings set;
  for (const auto& [key, question] : questions) {
    const std::string answer = TRY(ask_for_setting(question, stop));
    if (!answer.empty()) set.push_back(fmt::format("{}={}", key, answer));
  }
  return set;
}

Result<int> run_configure(const Invocation& invocation, ConfigureArguments given) {
  const ops::DashboardDefaults dashboard = TRY(dashboard_request(given));
  const bool names_keys = !given.set.empty() || !given.unset.empty();
  const bool for_dashboard = !dashboard.values.empty() || dashboard.with_features || given.format == "shell";
  if (names_keys && for_dashboard) return fail(Fault::bad_input, "give --set and --unset apart from the other flags");
  if (!names_keys && !for_dashboard && !given.non_interactive) {
    if (!can_ask()) return fail(Fault::bad_input, "there is no terminal to ask on. Use --set KEY=VALUE.");
    given.set = TRY(ask_for_settings(invocation.stop));
    if (given.set.empty()) return 0;
  }
  Console console(invocation, stderr);
  const ops::Configured result =
      TRY(given.set.empty() && given.unset.empty() ? ops::change_dashboard_defaults(console.caller(), dashboard)
                                                   : ops::change_settings(console.caller(), given.set, given.unset));
  console.finish();
  if (given.format == "json") write_json(result.content);
  if (given.format == "shell") write_out(shell_exports(result.content));
  if (given.format == "text")
    write_out(fmt::format("{} Saved {}\n", paint(Tone::good, "✓"), journal::one_line(result.file.native())));
  if (result.needs_trust) write_out("Next: korun trust\n", given.format == "text" ? stdout : stderr);
  return 0;
}

}  // namespace

CommandSpec configure_command() {
  const auto given = std::make_shared<ConfigureArguments>();
  const Strings ides = {"auto", "antigravity", "windsurf", "vscode", "vscodium", "cursor", "jetbrains", "zed"};
  return {"configure",
          "Change koru.yaml, by questions or by flags",
          {{"--set", &given->set, "KEY=VALUE, such as work.jobs=2; repeatable"},
           {"--unset", &given->unset, "Remove a key; repeatable"},
           {"--format", &given->format, "How to print the outcome (default: text)", {"text", "json", "shell"}},
           {"--non-interactive", &given->non_interactive, "Write koru's .koru/config.json, as all flags below do"},
           {"--workspace", &given->workspace, "The folder that holds your projects"},
           {"--ide", &given->ide, "The IDE", ides},
           {"--queue-name", &given->queue_name, "The queue"},
           {"--host", &given->host, "The dashboard's host"},
           {"--port", &given->port, "Its port"},
           {"--lan", &given->lan, "Open it to the network"},
           {"--no-lan", &given->no_lan, "Keep it to this machine"},
           {"--auto-port", &given->auto_port, "Let it take another port"},
           {"--no-auto-port", &given->no_auto_port, "Do not"},
           {"--migrate", &given->dashboard.with_features, "Add the sections of schema v2"},
           {"--enable", &given->dashboard.enable, "Switch on vision, mesh, browse or koru's browser sandbox"},
           {"--disable", &given->dashboard.disable, "Switch one off"}},
          [given](const Invocation& invocation) { return run_configure(invocation, *given); }};
}

}  // namespace korun::cli
