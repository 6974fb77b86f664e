#include "config/project_pipeline.hpp"

#include "util/formats/yaml.hpp"

namespace korun::config {

Result<Json> read_project_pipeline(const Path& project) {
  const auto text = TRY(read_file_if_present(project / "koru.yaml", std::size_t{1} << 20U));
  if (!text) return Json();
  const Json file = TRY(parse_yaml(*text, "koru.yaml"));
  Json phases = Json::array();
  for (const auto& [id, phase] : field(file, "when").items())
    phases.push_back({{"id", id},
                      {"description", trim(text_at(phase, "description"))},
                      {"commands", strings_at(phase, "commands")}});
  return Json{{"path", "koru.yaml"},
              {"schema", field(file, "schema")},
              {"extends_profile", field(file, "extends_profile")},
              {"phases", phases},
              {"autonomy_strategy", field(field(file, "autonomy"), "strategy")}};
}

}  // namespace korun::config
