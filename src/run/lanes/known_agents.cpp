#include "run/lanes/known_agents.hpp"

#include "run/lanes/agent_run.hpp"
#include "util/formats/yaml.hpp"

namespace korun::lanes {
namespace {

const Json& agent_rows() {
  static const Json rows = *parse_yaml(
#include "run/lanes/agents.yaml.inc"
      , "agents.yaml");
  return rows;
}

// A pattern may hold one {A,B}.
Strings variables_of(const Json& row) {
  static const Pattern choice(R"(^\{(.*)\}(.*))");
  Strings names;
  for (const auto& pattern : strings_at(row, "env")) {
    const auto found = choice.find(pattern).value_or(Pattern::Groups{"", pattern, ""});
    for (const auto each : split(found[1], ',')) names.push_back(fmt::format("{}{}", each, found[2]));
  }
  return names;
}

// An npm package's program loads its neighbours, and any other may load those in its folder.
Path installation_of(const Path& program) {
  const std::string real = real_path(program);
  const auto modules = real.find("/node_modules/");
  if (modules != std::string::npos) return real.substr(0, modules) + "/node_modules";
  const Path folder = Path(real).parent_path();
  if (path_exists(folder.parent_path() / "pyvenv.cfg")) return folder.parent_path();
  return is_inside(home_folder(), folder) ? Path(real) : folder;
}

}  // namespace

Strings agent_lane_names() {
  Strings names;
  for (const auto& row : agent_rows()) names.push_back(text_at(row, "name"));
  for (const auto& row : agent_rows()) {
    if (row.contains("acp")) names.push_back(text_at(row, "name") + "-acp");
  }
  return names;
}

Strings installed_agents() {
  Strings names;
  for (const auto& row : agent_rows()) {
    if (find_program(strings_at(row, "run").front(), variable("PATH"))) names.push_back(text_at(row, "name"));
  }
  return names;
}

Result<Lane> agent_lane(const config::LaneSettings& settings, const config::ToolSettings& tools) {
  const std::string wanted = settings.agent.empty() ? settings.name : settings.agent;
  AgentLaunch launch{.settings = settings, .tools = tools, .speaks_acp = !settings.acp.empty()};
  for (const auto& row : agent_rows()) {
    const bool by_acp = row.contains("acp") && text_at(row, "name") + "-acp" == wanted;
    if (!by_acp && text_at(row, "name") != wanted) continue;
    launch.row = row;
    launch.speaks_acp = launch.speaks_acp || by_acp;
  }
  if (launch.row.is_null() && (settings.acp.empty() || !settings.agent.empty())) {
    return fail(Fault::bad_input, "lanes.{} needs a `command`, an `acp` command, or as its `agent` one of: {}",
                settings.name, join(agent_lane_names(), ", "));
  }
  Strings& command = launch.settings.command;
  command = settings.acp.empty() ? strings_at(launch.row, launch.speaks_acp ? "acp" : "run") : settings.acp;
  append(command, settings.arguments);
  const auto program = find_program(command.front(), variable("PATH"));
  if (!program) return fail(Fault::bad_input, "the lane {} needs {}, which is not on PATH", settings.name, command[0]);
  config::Access& access = launch.settings.access;
  access.network = !settings.offline;
  append(access.env, variables_of(launch.row));
  access.read.push_back(installation_of(*program));
  const auto gives_cost = [](const Json& rule) { return rule.contains("cost"); };
  return Lane{.name = settings.name,
              .holds_login = true,
              .tells_cost = launch.row.is_null() || !access.network || launch.row.contains("usage_line") ||
                            std::ranges::any_of(field(launch.row, "events"), gives_cost),
              .is_capable = true,
              .litter = Globs(strings_at(launch.row, "litter")),
              .work = std::bind_front(run_outside_agent, launch)};
}

}  // namespace korun::lanes
