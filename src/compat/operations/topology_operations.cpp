// koru's switches for the tools and pipelines of the loop.
#include "compat/operation_list.hpp"
#include "compat/topology_switches.hpp"

namespace korun::compat {
namespace {

std::string topology_text(const Json& described, const ops::TextLayout& layout) {
  const auto state = [&](const Json& row) {
    return row["enabled"] == true ? layout.paint(Tone::good, "on") : layout.paint(Tone::dim, "off");
  };
  std::vector<Strings> components;
  for (const auto& [id, row] : described["components"].items()) {
    components.push_back({journal::one_line(id), state(row),
                          row["available"] == true ? "installed" : layout.paint(Tone::dim, "missing"),
                          journal::one_line(text_at(row, "role"))});
  }
  std::vector<Strings> pipelines;
  for (const auto& [id, row] : described["pipelines"].items()) {
    const std::string members = join(strings_at(row, "components"), ", ");
    pipelines.push_back(
        {journal::one_line(id), state(row), journal::one_line(text_at(row, "trigger")),
         journal::one_line(text_at(row, "description") + (members.empty() ? "" : " (" + members + ")"))});
  }
  return fmt::format("{}\n{}{}\n{}{} {}\n", layout.paint(Tone::strong, "Components"), ops::columns(components, "  "),
                     layout.paint(Tone::strong, "Pipelines"), ops::columns(pipelines, "  "),
                     described["exists"] == true ? "Kept in" : "These are the defaults; changes go to",
                     journal::one_line(text_at(described, "path")));
}

// The answer is the same in every format.
Result<ops::OperationResult> answer_is_enabled(const config::Topology& topology, const std::string& id) {
  const bool is_component = topology.components.contains(lower(id));
  if (!is_component && !topology.pipelines.contains(lower(id)))
    return fail(Fault::bad_input, "there is no component or pipeline '{}'. `korun topology` lists them.", id);
  const bool enabled = is_component ? topology.component_enabled(id) : topology.pipeline_enabled(id);
  return ops::OperationResult{enabled, enabled ? "true\n" : "false\n", enabled ? 0 : 1};
}

struct TopologyReadArguments {
  static ops::Parameters parameters() { return {}; }

  static Result<ops::OperationResult> run(const ops::OperationCall& call) {
    const ProjectTopology found = TRY(project_topology(call.caller, {}));
    return ops::OperationResult{found.describe()};
  }
};

struct TopologySwitchArguments {
  Strings enable, disable, enable_pipeline, disable_pipeline;
  ops::JsonObject components, pipelines;
  std::string is_enabled;
  std::string components_for;

  ops::Parameters parameters() {
    return {{"enable", &enable, "--enable", "Switch a component on"},
            {"disable", &disable, "--disable", "Switch a component off"},
            {"enable_pipeline", &enable_pipeline, "--enable-pipeline", "Switch a pipeline on"},
            {"disable_pipeline", &disable_pipeline, "--disable-pipeline", "Switch a pipeline off"},
            {"components", &components, "", "true or false, by id"},
            {"pipelines", &pipelines, "", "true or false, by id"},
            {"is_enabled", &is_enabled, "--is-enabled", "Print true or false for this id, and exit with 0 or 1"},
            {"components_for", &components_for, "--enabled-components-for",
             "Print this pipeline's components that are on"}};
  }

  Result<std::vector<config::TopologySwitch>> switches() const {
    std::vector<config::TopologySwitch> all;
    for (const auto& [section, on, off, by_id] :
         {std::tuple{"components", &enable, &disable, &components},
          std::tuple{"pipelines", &enable_pipeline, &disable_pipeline, &pipelines}}) {
      for (const auto& id : *on) all.push_back({section, id, true});
      for (const auto& id : *off) all.push_back({section, id, false});
      for (const auto& [id, enabled] : by_id->value.items()) {
        if (!enabled.is_boolean()) return fail(Fault::bad_input, "{}.{} must be true or false", section, id);
        all.push_back({section, id, enabled == true});
      }
    }
    return all;
  }

  Result<ops::OperationResult> run(const ops::OperationCall& call) const {
    const auto wanted = TRY(switches());
    if (call.face == ops::Face::http && wanted.empty())
      return fail(Fault::bad_input, "nothing to change: give components or pipelines");
    const ProjectTopology found = TRY(project_topology(call.caller, wanted));
    if (!is_enabled.empty()) return answer_is_enabled(found.topology, is_enabled);
    if (!components_for.empty()) {
      const std::string line = journal::one_line(join(found.topology.enabled_components(components_for), ",")) + "\n";
      return ops::OperationResult{.text = line, .json_text = line};
    }
    const Json described = found.describe();
    ops::OperationResult result{with_sorted_keys(described), topology_text(described, call.layout)};
    if (call.face != ops::Face::http) return result;
    for (const auto& [section, id, enabled] : wanted)
      result.json["saved"].push_back(
          {{"kind", section.substr(0, section.size() - 1)}, {"id", id}, {"enabled", enabled}});
    return result;
  }
};

}  // namespace

ops::Operations topology_operations() {
  const Strings flags_only = {"enable",           "disable",    "enable_pipeline",
                              "disable_pipeline", "is_enabled", "components_for"};
  return {{.name = "topology.read",
           .help = "Show which tools and pipelines the loop uses",
           .make_arguments = ops::arguments_of<TopologyReadArguments>,
           .impact = ops::Impact::reads,
           .endpoints = {ops::on_http("GET", "/api/topology"),
                         ops::on_api(
                             "topology.read", "read",
                             {.wrapper = "topology", .similar_command = "topology", .ignores_unknown_keys = true})}},
          {.name = "topology.switch",
           .help = "Show or switch the tools and pipelines that the loop uses",
           .make_arguments = ops::arguments_of<TopologySwitchArguments>,
           .formats = {"text", "json"},
           .endpoints = {ops::on_cli(ops::Subject::compat, "topology"),
                         ops::on_http("POST", "/api/topology",
                                      {.help = "Switch components and pipelines, all or none",
                                       .omits = flags_only,
                                       .ignores_unknown_keys = true})}}};
}

}  // namespace korun::compat
