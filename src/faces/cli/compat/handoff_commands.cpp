#include "compat/koru/handoff.hpp"
#include "compat/operations/brief_parameters.hpp"
#include "faces/cli/compat/compat_commands.hpp"
#include "faces/cli/console.hpp"
#include "faces/cli/operation_commands.hpp"
#include "faces/cli/terminal.hpp"
#include "run/lanes/ai_tools.hpp"

namespace korun::cli {
namespace {

Result<int> list_agents(const Path& folder, bool as_json) {
  const Json agents = TRY(lanes::detect_agents(folder));
  const auto count = [&](const char* quality) {
    return std::ranges::count_if(agents, [&](const Json& each) { return each[quality] == true; });
  };
  std::vector<Strings> rows;
  for (const auto& agent : agents) {
    rows.push_back({agent["available"] == true ? paint(Tone::good, "✓") : "·", text_at(agent, "id"),
                    agent["launchable"] == true ? "launchable" : "manual", text_at(agent, "reason")});
  }
  const Json summary = {{"total", agents.size()},
                        {"available", count("available")},
                        {"launchable", count("launchable")},
                        {"ready", count("launchable") > 0}};
  if (as_json) write_json(with_sorted_keys({{"summary", summary}, {"agents", agents}}));
  if (!as_json) write_out(ops::columns(rows));
  return 0;
}

struct AgentArguments {
  ops::BriefRequest brief;
  std::string agent;
  std::string lane;
  std::string format;
  bool list = false;
  bool launch = false;
  bool exports = false;
  bool variables_as_json = false;
};

Result<int> run_agent_command(const AgentArguments& given, const Invocation& invocation) {
  if (given.list)
    return list_agents(tickets::find_project(invocation.folder).value_or(invocation.folder), given.format == "json");
  if (given.format == "json")
    return fail(Fault::bad_input, "--format json goes with --list; `korun --context` is the brief as JSON");
  if (given.exports || given.variables_as_json) {
    if (given.lane.empty() && given.agent.empty())
      return fail(Fault::bad_input, "name the lane with --lane, as in --lane cursor");
    const Environment variables =
        TRY(lanes::lane_variables(given.lane.empty() ? given.agent : given.lane, invocation.folder));
    write_out(given.exports ? lanes::as_exports(variables) : dump_json(variables, 2) + "\n");
    return 0;
  }
  if (!given.lane.empty()) return fail(Fault::bad_input, "--lane goes with --env-exports or --env-json");
  const Console console(invocation, stderr);
  const auto project = TRY(project::Project::open(console.caller()));
  const compat::Handoff handoff = TRY(compat::save_handoff(*project, given.brief));
  if (!given.launch) write_out(handoff.prompt);
  write_out(fmt::format("The prompt is saved in {}\n", journal::one_line(handoff.file.native())),
            given.launch ? stdout : stderr);
  if (!given.launch) return 0;
  const Json agent = TRY(compat::launchable_agent(project->folder, given.agent));
  write_out(fmt::format("Starting {}. Tell it to read that file.\n", text_at(agent, "label")));
  TRY(compat::launch_agent(*project, agent, handoff));
  return 0;
}

}  // namespace

CommandSpec handoff_command() {
  const auto given = std::make_shared<AgentArguments>();
  std::vector<Option> options = {{"--list", &given->list, "List the agents that korun knows, and which are installed"},
                                 {"--format", &given->format, "Of the list (default: text)", {"text", "json"}},
                                 {"--launch", &given->launch, "Start an agent in this terminal"},
                                 {"--agent", &given->agent, "Which one (default: the first that is installed)"},
                                 {"--env-exports", &given->exports, "Print a lane's KORU_ variables for a shell"},
                                 {"--env-json", &given->variables_as_json, "The same as JSON"},
                                 {"--lane", &given->lane, "The lane for those two (default: --agent)"}};
  for (const auto& parameter : compat::brief_parameters(given->brief)) options.push_back(option_for(parameter));
  return {"agent", "Save the brief for an agent, list agents, or launch one", options,
          [given](const Invocation& invocation) { return run_agent_command(*given, invocation); }};
}

CommandSpec tools_command() {
  const auto given = std::make_shared<std::pair<std::string, std::string>>();
  const auto run = [given](const Invocation& invocation) -> Result<int> {
    const lanes::ToolRegistry registry = TRY(lanes::ToolRegistry::load(given->first));
    const Json tools = lanes::detect_tools(registry, invocation.folder);
    std::vector<Strings> rows;
    for (const auto& tool : tools) {
      Strings signs;
      for (const char* kind : {"commands", "markers", "env"}) append(signs, strings_at(tool["detected_via"], kind));
      rows.push_back({signs.empty() ? "·" : paint(Tone::good, "✓"), journal::one_line(text_at(tool, "id")),
                      journal::one_line(text_at(tool, "category")), journal::one_line(join(signs, ", "))});
    }
    const Json whole = {{"project", invocation.folder.string()},
                        {"registry", registry.path.empty() ? Json() : Json(registry.path)},
                        {"tools", tools}};
    write_out(given->second == "json" ? dump_json(with_sorted_keys(whole), 2) + "\n" : ops::columns(rows));
    return 0;
  };
  const CommandSpec detect{"detect",
                           "Say which AI tools are installed or in use here",
                           {{"--registry", &given->first, "A registry file, in place of korun's own list"},
                            {"--format", &given->second, "Default: text", {"text", "json"}}},
                           run};
  return {.name = "tools", .help = "Find the AI tools on this machine", .subcommands = {detect}};
}

}  // namespace korun::cli
