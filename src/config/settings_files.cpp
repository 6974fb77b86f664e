#include "config/settings_files.hpp"

#include "config/hook_settings.hpp"
#include "config/places.hpp"
#include "config/providers/profiles.hpp"
#include "config/sections/unused.hpp"  // including it is what declares those keys
#include "config/trust.hpp"
#include "util/os/environment.hpp"

namespace korun::config {
namespace {

struct SettingsFile {
  Path path;
  bool is_projects;
  bool is_kodruns;
};

Result<std::vector<SettingsFile>> settings_files(const Path& project, const std::string& named) {
  const SettingsFile users{users_settings_file(), false, false};
  const SettingsFile projects{project / "koru.yaml", true, false};
  const SettingsFile koders{project / ".koder/settings.json", true, false};
  const SettingsFile koders_local{project / ".koder/settings.local.json", true, false};
  if (named.empty()) {
    return std::vector<SettingsFile>{{home_folder() / ".config/kodrun/config.yaml", false, true},
                                     users,
                                     koders,
                                     koders_local,
                                     projects,
                                     {project / ".kodrun/kodrun.yaml", true, true},
                                     {project / ".kodrun.yaml", true, true}};
  }
  if (!path_exists(named)) return fail(Fault::bad_input, "--config names {}, which does not exist", printable(named));
  return std::vector<SettingsFile>{users, koders, koders_local, projects, {named, false, true}};
}

Result<Json> read_layer(const SettingsFile& file, Strings& notices) {
  // Sections of koru.yaml that describe the project to a reader, and that koru does not act on either.
  const Strings descriptive = {"schema",      "project", "description", "extends_profile",
                               "environment", "when",    "autonomy"};
  Strings unused;
  const bool is_koders = file.is_projects && file.path.extension() == ".json";
  Json layer = TRY(is_koders ? read_koders_hooks(file.path, unused) : read_settings_file(file.path, unused));
  std::erase_if(unused, [&](const auto& name) { return has(descriptive, name); });
  if (!unused.empty())
    notices.push_back(fmt::format("{}: korun does not use {}", file.path.filename().string(), join(unused, ", ")));
  return layer;
}

// A project can forbid more than the user does, and never less.
void keep_earlier_entries(const Json& merged, Json& layer) {
  for (const auto* setting : AnySetting::all()) {
    if (!setting->spec().project_only_adds || setting->json_given_in(layer).is_null()) continue;
    Json* list = &layer;
    for (const auto part : split(setting->spec().key, '.')) list = &(*list)[std::string(part)];
    const Json earlier = setting->json_in(merged);
    if (earlier.is_array()) list->insert(list->begin(), earlier.begin(), earlier.end());
  }
}

void merge_layer(Json& merged, const Json& layer) {
  for (const auto& [name, profile] : field(layer, "providers").items()) {
    forget_replaced_server(merged["providers"][name], profile);
  }
  merged.merge_patch(layer);
}

Result<> refuse_keys_of_the_user(const MergedFiles& files) {
  for (const auto* setting : AnySetting::all()) {
    if (setting->spec().in_project != InProject::refused) continue;
    if (setting->json_given_in(files.all) == setting->json_given_in(files.users)) continue;
    return fail(Fault::bad_input, "a project cannot set {}; if you agree with it, move it to {}", setting->spec().key,
                users_settings_file().string());
  }
  return {};
}

}  // namespace

Result<MergedFiles> merge_settings_files(const Path& project, const std::string& config_file) {
  MergedFiles merged;
  const auto files = TRY(settings_files(project, config_file));
  for (const auto& file : files) {
    Json layer = TRY(read_layer(file, merged.notices));
    if (layer.empty()) continue;
    if (file.is_projects) {
      merged.sensitive.update(sensitive_settings(layer, merged.users));
      keep_earlier_entries(merged.all, layer);
    }
    if (file.is_kodruns) apply_kodruns_defaults(layer);
    merge_layer(merged.all, layer);
    if (!file.is_projects) merge_layer(merged.users, layer);
  }
  // The endless loop starts wup, which runs that file's commands outside the sandbox.
  if (const auto wup = read_file(project / "wup.yaml"); wup && find_program("wup", variable("PATH")))
    merged.sensitive["wup.yaml"] = trust_digest(*wup);
  TRY(refuse_keys_of_the_user(merged));
  return merged;
}

}  // namespace korun::config
