#include "compat/topology_switches.hpp"
#include "faces/cli/commands/upkeep_commands.hpp"
#include "faces/cli/console.hpp"
#include "faces/cli/terminal.hpp"

namespace korun {
namespace {

struct TopologyArguments {
  std::string format = "text";
  Strings enable, disable, enable_pipeline, disable_pipeline;
  std::string is_enabled;
  std::string components_for;

  std::vector<TopologySwitch> switches() const {
    std::vector<TopologySwitch> all;
    const auto add = [&](const Strings& ids, const char* section, bool enabled) {
      for (const auto& id : ids) all.push_back({section, id, enabled});
    };
    add(enable, "components", true);
    add(disable, "components", false);
    add(enable_pipeline, "pipelines", true);
    add(disable_pipeline, "pipelines", false);
    return all;
  }
};

std::string topology_text(const Json& described) {
  const auto state = [](const Json& row) {
    return row["enabled"] == true ? paint(Tone::good, "on") : paint(Tone::dim, "off");
  };
  std::vector<Strings> components;
  for (const auto& [id, row] : described["components"].items()) {
    components.push_back({one_line(id), state(row),
                          row["available"] == true ? "installed" : paint(Tone::dim, "missing"),
                          one_line(text_at(row, "role"))});
  }
  std::vector<Strings> pipelines;
  for (const auto& [id, row] : described["pipelines"].items()) {
    const std::string members = join(strings_at(row, "components"), ", ");
    pipelines.push_back({one_line(id), state(row), one_line(text_at(row, "trigger")),
                         one_line(text_at(row, "description") + (members.empty() ? "" : " (" + members + ")"))});
  }
  return fmt::format("{}\n{}{}\n{}{} {}\n", paint(Tone::strong, "Components"), columns(components, "  "),
                     paint(Tone::strong, "Pipelines"), columns(pipelines, "  "),
                     described["exists"] == true ? "Kept in" : "These are the defaults; changes go to",
                     one_line(text_at(described, "path")));
}

Result<int> answer_is_enabled(const Topology& topology, const std::string& id) {
  const bool is_component = topology.components.contains(lower(id));
  if (!is_component && !topology.pipelines.contains(lower(id)))
    return fail(Fault::bad_input, "there is no component or pipeline '{}'. `korun topology` lists them.", id);
  const bool enabled = is_component ? topology.component_enabled(id) : topology.pipeline_enabled(id);
  write_out(enabled ? "true\n" : "false\n");
  return enabled ? 0 : 1;
}

}  // namespace

CommandSpec topology_command() {
  const auto given = std::make_shared<TopologyArguments>();
  const auto run = [given](const Invocation& invocation) -> Result<int> {
    const ProjectTopology found = TRY(project_topology(Console(invocation, stderr).caller(), given->switches()));
    if (!given->is_enabled.empty()) return answer_is_enabled(found.topology, given->is_enabled);
    if (!given->components_for.empty()) {
      write_out(one_line(join(found.topology.enabled_components(given->components_for), ",")) + "\n");
    } else if (given->format == "json") {
      write_json(with_sorted_keys(found.describe()));
    } else {
      write_out(topology_text(found.describe()));
    }
    return 0;
  };
  return {"topology",
          "Show or switch the tools and pipelines that the loop uses",
          {{"--format", &given->format, "How to print it (default: text)", {"text", "json"}},
           {"--enable", &given->enable, "Switch a component on"},
           {"--disable", &given->disable, "Switch a component off"},
           {"--enable-pipeline", &given->enable_pipeline, "Switch a pipeline on"},
           {"--disable-pipeline", &given->disable_pipeline, "Switch a pipeline off"},
           {"--is-enabled", &given->is_enabled, "Print true or false for this id, and exit with 0 or 1"},
           {"--enabled-components-for", &given->components_for, "Print this pipeline's components that are on"}},
          run};
}

}  // namespace korun
