#include "config/topology.hpp"

#include "config/editing.hpp"
#include "config/schema.hpp"
#include "util/formats/yaml.hpp"

namespace korun::config {
namespace {

constexpr std::string_view default_topology =
#include "config/topology.yaml.inc"
    ;

constexpr auto topology_rules = std::to_array<KeyRule>({
    {"schema_version", KeyRule::Type::text},
    {"components.*.enabled", KeyRule::Type::flag},
    {"components.*.kind", KeyRule::Type::text},
    {"components.*.role", KeyRule::Type::text},
    {"pipelines.*.enabled", KeyRule::Type::flag},
    {"pipelines.*.description", KeyRule::Type::text},
    {"pipelines.*.components", KeyRule::Type::list},
    {"pipelines.*.trigger", KeyRule::Type::text},
});

Json merged_section(Json section, const Json& saved, const Json& blank) {
  for (const auto& [written, row] : saved.items()) {
    const std::string id = lower(written);
    if (!section.contains(id)) section[id] = blank;
    section[id].update(row);
  }
  return section;
}

bool is_switched_on(const Json& section, std::string_view id) {
  return field(field(section, lower(id)), "enabled") == true;
}

Result<> require_known(const Json& section, const TopologySwitch& wanted) {
  if (section.contains(lower(wanted.id))) return {};
  Strings known;
  for (const auto& each : section.items()) known.push_back(each.key());
  return fail(Fault::bad_input, "'{}' is not among the {}: {}", wanted.id, wanted.section, join(known, ", "));
}

}  // namespace

bool Topology::component_enabled(std::string_view id) const { return is_switched_on(components, id); }
bool Topology::pipeline_enabled(std::string_view id) const { return is_switched_on(pipelines, id); }

std::string Topology::why_off(std::string_view pipeline) const {
  if (pipeline_enabled(pipeline)) return why_loop_is_off();
  return fmt::format("the pipeline {0} is off; `korun topology --enable-pipeline {0}` switches it on", pipeline);
}

std::string Topology::why_loop_is_off() const {
  for (const char* id : {"koru", "planfile"}) {
    if (!component_enabled(id))
      return fmt::format("the component {0} is off; `korun topology --enable {0}` switches it on", id);
  }
  return "";
}

Strings Topology::enabled_components(std::string_view pipeline) const {
  Strings enabled;
  if (!pipeline_enabled(pipeline)) return enabled;
  for (const auto& id : strings_at(field(pipelines, lower(pipeline)), "components")) {
    if (component_enabled(id)) enabled.push_back(lower(id));
  }
  return enabled;
}

bool Topology::allows_gate(std::string_view name) const {
  const std::string id = "gate:" + lower(name);
  if (!pipelines.contains(id)) return true;
  return pipeline_enabled(id) && (field(pipelines[id], "components").empty() || !enabled_components(id).empty());
}

Result<Topology> load_topology(const Path& project) {
  const Json defaults = TRY(parse_yaml(default_topology, "the default topology"));
  Strings other_sections;
  const Json saved = TRY(read_checked(project / topology_file, topology_rules, other_sections));
  return Topology{
      merged_section(defaults["components"], field(saved, "components"),
                     {{"enabled", true}, {"kind", "cli"}, {"role", ""}}),
      merged_section(defaults["pipelines"], field(saved, "pipelines"),
                     {{"enabled", true}, {"description", ""}, {"components", Json::array()}, {"trigger", "manual"}})};
}

Result<> switch_topology(const Path& project, const std::vector<TopologySwitch>& switches, const Scope& scope) {
  const Fd lock = TRY(lock_own_files(project));
  const Topology topology = TRY(load_topology(project));
  std::vector<KeyChange> changes;
  if (!path_exists(project / topology_file)) changes.push_back({{"schema_version"}, "1"});
  for (const auto& each : switches) {
    TRY(require_known(each.section == "components" ? topology.components : topology.pipelines, each));
    changes.push_back({{each.section, lower(each.id), "enabled"}, each.enabled});
  }
  const std::string text = TRY(with_keys_changed(project / topology_file, changes));
  return write_own_file(project, topology_file, text, scope);
}

}  // namespace korun::config
