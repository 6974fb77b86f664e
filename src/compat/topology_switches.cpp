#include "compat/topology_switches.hpp"

#include "config/semcod.hpp"

namespace korun::compat {

Json ProjectTopology::describe() const {
  Json components = topology.components;
  Json pipelines = topology.pipelines;
  for (const auto& [id, row] : pipelines.items()) row["id"] = id;
  for (const auto& [id, row] : components.items()) {
    row.update({{"id", id}, {"available", false}, {"via", "missing"}, {"command", nullptr}});
    row.update({{"config_present", false}, {"command_hint", ""}});
  }
  for (Json& tool : config::detect_semcod_tools(folder)) {
    tool.erase("role");
    if (const std::string id = text_at(tool, "id"); components.contains(id)) components[id].update(tool);
  }
  return {{"schema_version", "1"},
          {"project", folder.string()},
          {"path", (folder / config::topology_file).string()},
          {"exists", path_exists(folder / config::topology_file)},
          {"components", components},
          {"pipelines", pipelines}};
}

Result<ProjectTopology> project_topology(const project::Caller& caller,
                                         const std::vector<config::TopologySwitch>& switches) {
  const auto project = TRY(project::Project::open(caller));
  if (!switches.empty()) {
    project->start_journal();
    TRY(config::switch_topology(project->folder, switches, project->context));
  }
  config::Topology topology = TRY(config::load_topology(project->folder));
  return ProjectTopology{project->folder, std::move(topology)};
}

}  // namespace korun::compat
