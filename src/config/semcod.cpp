#include "config/semcod.hpp"

#include "util/core/pattern.hpp"
#include "util/formats/yaml.hpp"
#include "util/os/environment.hpp"

namespace korun {

Json detect_semcod_tools(const Path& project) {
  static const Json table = *parse_yaml(
#include "config/semcod.yaml.inc"
      , "the semcod tools");
  static const Pattern tool_table(R"((?m)^[ \t]*\[+[ \t]*tool\."?([\w-]+))");
  const std::string pyproject = read_file(project / "pyproject.toml", std::size_t{1} << 20U).value_or("");
  Strings configured;
  for (const auto& groups : tool_table.find_all(without_bom(pyproject))) configured.emplace_back(groups[1]);
  const std::string search_path = variable("PATH");
  Json tools = Json::array();
  for (const auto& [id, row] : table.items()) {
    const auto program = find_program(id, search_path);
    const bool built_in = id == "koru" || id == "planfile";
    const char* fallback = has(configured, id) ? "config" : "missing";
    tools.push_back({{"id", id},
                     {"role", row[0]},
                     {"command_hint", row[1]},
                     {"available", program || built_in},
                     {"via", program ? "PATH" : (built_in ? "builtin" : fallback)},
                     {"command", program ? Json(program->string()) : Json()},
                     {"config_present", has(configured, id)}});
  }
  return tools;
}

}  // namespace korun
