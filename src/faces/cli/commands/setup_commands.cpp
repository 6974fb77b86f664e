#include "faces/cli/commands/commands.hpp"
#include "faces/cli/console.hpp"
#include "faces/cli/terminal.hpp"
#include "ops/runs/work.hpp"
#include "ops/setup/setup.hpp"

namespace korun {

namespace {

std::string set_up_lines(const Initialised& result) {
  std::string text = fmt::format("{} Set up {}\n", paint(Tone::good, "✓"), one_line(result.folder.native()));
  for (const auto& name : result.written) text += fmt::format("  {}\n", one_line(name));
  for (const auto& notice : result.notices)
    text += fmt::format("{} {}\n", paint(Tone::caution, "note:"), one_line(notice));
  return text;
}

}  // namespace

CommandSpec init_command() {
  const auto given = std::make_shared<std::pair<InitRequest, bool>>();
  InitRequest& request = given->first;
  const auto run = [given](const Invocation& invocation) -> Result<int> {
    const Initialised result = TRY(initialise_project(Console(invocation).caller(), given->first));
    write_out(fmt::format("{}Next: korun {}\n", set_up_lines(result),
                          given->first.pipeline.empty() ? "auto --until-idle" : "--queue --loop"));
    return 0;
  };
  return {
      "--init",
      "Set up this folder as a project",
      {{"--force", &request.again, "In a project that exists, add what is missing; with --from, replace the sprint"},
       {"--share", &request.shares, "Let git track the tickets, to share them with other clones"},
       {"--from", &request.pipeline, "Take the first tickets from this flat pipeline file"},
       {"--sprint", &request.sprint, "The sprint to make (default: current)"},
       {"--agent-lane", &request.agent_lane, "Also do what --init-agent-lane does"},
       // korun never writes that report.
       {"--skip-host-environment", &given->second}},
      run};
}

CommandSpec init_agent_lane_command() {
  const auto lane = std::make_shared<std::string>("auto");
  const auto run = [lane](const Invocation& invocation) -> Result<int> {
    write_out(set_up_lines(TRY(set_agent_lane(Console(invocation).caller(), *lane))));
    return 0;
  };
  return {"--init-agent-lane",
          "Write the shell scripts that set one agent's KORU_ variables",
          {{"--agent-lane", lane.get(),
            "An agent or editor; auto (default) goes by the project's folders, and none removes them"}},
          run};
}

CommandSpec trust_command() {
  const auto run = [](const Invocation& invocation) -> Result<int> {
    const Strings changes = TRY(trust_project(Console(invocation).caller()));
    std::string text = fmt::format("{} You trust this project{}\n", paint(Tone::good, "✓"),
                                   changes.empty() ? "; no sensitive setting has changed." : ", with these settings:");
    for (const auto& change : changes) text += fmt::format("  {}\n", one_line(change));
    const auto tickets = TRY(trust_open_tickets({invocation.folder, invocation.stop}));
    if (!tickets.empty()) text += "These tickets may now run outside the sandbox, or skip gates:\n";
    for (const auto& each : tickets)
      text += fmt::format("  {}  {}  {}\n", one_line(each.id), each.executor, shorten(one_line(each.reason), 300));
    write_out(text);
    return 0;
  };
  return {"trust", "Trust this project's lanes, providers, policy and shell tickets as they are now", {}, run};
}

}  // namespace korun
