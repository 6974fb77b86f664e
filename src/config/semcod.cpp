#include "config/semcod.hpp"

#include "util/formats/toml.hpp"
#include "util/formats/yaml.hpp"
#include "util/os/environment.hpp"

namespace korun::config {

Json detect_semcod_tools(const Path& project) {
  static const Json table = *parse_yaml(
#include "config/semcod.yaml.inc"
      , "the semcod tools");
  const std::string text = read_file(project / "pyproject.toml", std::size_t{1} << 20U).value_or("");
  const Json configured = field(parse_toml(text, "").value_or(Json()), "tool");
  const std::string search_path = variable("PATH");
  Json tools = Json::array();
  for (const auto& [id, row] : table.items()) {
    const auto program = find_program(id, search_path);
    const bool built_in = id == "koru" || id == "planfile";
    const char* fallback = configured.contains(id) ? "config" : "missing";
    tools.push_back({{"id", id},
                     {"role", row[0]},
                     {"command_hint", row[1]},
                     {"available", program || built_in},
                     {"via", program ? "PATH" : (built_in ? "builtin" : fallback)},
                     {"command", program ? Json(program->string()) : Json()},
                     {"config_present", configured.contains(id)}});
  }
  return tools;
}

}  // namespace korun::config
