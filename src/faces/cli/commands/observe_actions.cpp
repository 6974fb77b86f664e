#include "faces/cli/commands/commands.hpp"
#include "faces/cli/terminal.hpp"
#include "ops/observe/observation.hpp"
#include "ops/observe/vision.hpp"

namespace korun::cli {
namespace {

CommandSpec observe_up_action() {
  const auto given = std::make_shared<std::pair<ops::ObservationRequest, int>>();
  auto& [request, dashboard_port] = *given;
  const auto run = [given](const Invocation& invocation) -> Result<int> {
    if (has(invocation.flags, "--dashboard-port")) given->first.dashboard_port = given->second;
    std::vector<Strings> rows;
    for (const auto& part : TRY(ops::start_observation({invocation.folder, invocation.stop}, given->first)))
      rows.push_back({part.name, fmt::format("pid={}", part.process.pid), journal::one_line(part.url)});
    write_out(fmt::format("korun observe: up\n{}Your screen is captured until `korun observe down`.\n",
                          ops::columns(rows, "  ")));
    return 0;
  };
  return {"up",
          "Start capturing the screen, with a relay and the dashboard, in the background",
          {{"--relay-host", &request.relay_host, "The relay's address (default: 127.0.0.1)"},
           {"--relay-port", &request.relay_port, "Its port (default: 9876, or any free one)"},
           {"--dashboard-host", &request.dashboard_host, "The dashboard's address (default: as for serve)"},
           {"--dashboard-port", &dashboard_port, "Its port (default: as for serve)"},
           {"--interval", &request.interval_seconds, "Seconds between captures (default and least: 30)"}},
          run};
}

Result<int> run_observe_down(const Invocation& invocation) {
  for (const auto& part : TRY(ops::stop_observation({invocation.folder, invocation.stop})))
    write_out(fmt::format("korun observe: {} stopped={}\n", part.name, part.alive ? "True" : "False"));
  return 0;
}

Result<int> run_observe_status(const Invocation& invocation) {
  const ops::Observation parts = TRY(ops::observation_status({invocation.folder, invocation.stop}));
  Json status;
  for (const auto& part : parts) {
    const int pid = part.process.pid;
    status[part.name] = {{"pid", pid > 0 ? Json(pid) : Json()}, {"alive", part.alive}, {"log", part.log.string()}};
  }
  write_json(status);
  return std::ranges::all_of(parts, &ops::ObservedPart::alive) ? 0 : 1;
}

Result<int> run_observe_grid(const Invocation& invocation) {
  const ops::ObservedPart dashboard = TRY(ops::observation_status({invocation.folder, invocation.stop})).back();
  if (!dashboard.alive) return fail(Fault::bad_input, "the grid is not running. Start it with `korun observe up`.");
  write_out(dashboard.url + "\n");
  return 0;
}

Result<int> run_observe_install(const Invocation& /*invocation*/) {
  const auto tools = TRY(observe::usable_screenshot_tools(""));
  write_out(fmt::format("korun observe: nothing to install; {} captures the screen\n", tools.front().name));
  return 0;
}

CommandSpec observe_providers_action() {
  struct Arguments {
    std::string name;
    double scale = observe::CaptureRequest().scale;
    bool as_json = false;
  };
  const auto given = std::make_shared<Arguments>();
  const auto list = [given](const Invocation&) -> Result<int> {
    const Json tools = ops::screenshot_tools_json();
    std::vector<Strings> rows;
    for (const auto& each : tools["providers"])
      rows.push_back({text_at(each, "name"), text_at(each, "reason"), text_at(each, "install_hint")});
    given->as_json ? write_json(tools)
                   : write_out(fmt::format("Session: {}\n{}", observe::session_type(), ops::columns(rows, "  ")));
    return 0;
  };
  const auto test = [given](const Invocation& invocation) -> Result<int> {
    const Json tried = TRY(ops::try_screenshot_tools({invocation.folder, invocation.stop}, given->name, given->scale));
    std::vector<Strings> rows;
    for (const auto& each : tried["results"]) {
      rows.push_back({text_at(each, "name"),
                      each["ok"] ? fmt::format("ok, {}x{}", number_at(each, "width"), number_at(each, "height"))
                                 : journal::one_line(text_at(each, "error"))});
    }
    given->as_json ? write_json(tried) : write_out(ops::columns(rows));
    return tried["ok_count"] == 0 ? 1 : 0;
  };
  const Option json{"--json", &given->as_json, "Print JSON"};
  return {.name = "providers",
          .help = "List or try the screenshot tools",
          .subcommands = {{"list", "Say which are usable here", {json}, list},
                          {"test",
                           "Capture the screen with each, and keep nothing",
                           {{"name", &given->name, "Only this one"},
                            {"--scale", &given->scale, "From 0.05 to 1 (default: 0.2)"},
                            json},
                           test}},
          .default_subcommand = "list"};
}

}  // namespace

std::vector<CommandSpec> observe_actions() {
  return {observe_up_action(),
          {"down", "End what `up` started, and delete the frames", {}, run_observe_down},
          {"status", "Say as JSON which parts run; exit 1 unless all do", {}, run_observe_status},
          {"grid", "Print the link to the grid", {}, run_observe_grid},
          {"install", "Say which package, if any, capturing needs", {}, run_observe_install},
          observe_providers_action()};
}

}  // namespace korun::cli
