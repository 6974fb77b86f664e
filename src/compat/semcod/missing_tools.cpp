#include "compat/semcod/scan_signals.hpp"
#include "config/semcod.hpp"
#include "util/formats/toml.hpp"

namespace korun::compat {
namespace {

constexpr std::size_t largest_pyproject = std::size_t{1} << 20U;

// The names in project.dependencies and project.optional-dependencies.
Strings python_dependencies(std::string_view pyproject) {
  static const Pattern package(R"(^\s*([\w.-]+))");
  const Json project = field(parse_toml(pyproject, "").value_or(Json()), "project");
  Strings requirements = strings_at(project, "dependencies");
  const Json& extras = field(project, "optional-dependencies");
  for (const auto& extra : extras.items()) append(requirements, strings_at(extras, extra.key()));
  Strings names;
  for (const auto& each : requirements) {
    if (const auto name = package.find(each)) names.push_back(lower((*name)[1]));
  }
  return names;
}

}  // namespace

std::vector<scan::Suggestion> missing_tool_signals(const scan::ScanInput& input) {
  static const std::map<std::string, std::string> gate_settings = {
      {"wup", "wup.yaml"}, {"regix", "regix.yaml"}, {"testql", "testql-scenarios"}};
  const Strings declared = python_dependencies(input.read("pyproject.toml", largest_pyproject).value_or(""));
  std::vector<scan::Suggestion> found;
  for (const auto& tool : config::detect_semcod_tools(input.folder())) {
    const std::string id = text_at(tool, "id");
    const bool installed = tool["available"] == true || path_exists(input.folder() / ".venv/bin" / id);
    if (!installed && has(declared, id)) {
      found.push_back(
          {.signal = "missing_tool",
           .title = fmt::format("Install semcod tool `{}` (declared in pyproject)", id),
           .description = fmt::format("pyproject.toml asks for `{}`, which is not on PATH or in .venv.", id),
           .priority = "normal",
           .labels = {"bootstrap", "deps", "scan"}});
    }
    if (installed && gate_settings.contains(id) && !path_exists(input.folder() / gate_settings.at(id))) {
      found.push_back(
          {.signal = "missing_gate",
           .title = fmt::format("Bootstrap {} on-change gate", id),
           .description = fmt::format("`{}`, which {}, is installed. Write `{}` for it to check this project.", id,
                                      text_at(tool, "role"), gate_settings.at(id)),
           .priority = "normal",
           .labels = {"bootstrap", "gates", "scan"}});
    }
  }
  return found;
}

}  // namespace korun::compat
