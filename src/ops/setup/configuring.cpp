#include "ops/setup/configuring.hpp"

#include "config/editing.hpp"
#include "config/trust.hpp"
#include "util/formats/yaml.hpp"
#include "util/os/temporary.hpp"

namespace korun::ops {
namespace {

constexpr std::string_view feature_sections =
#include "ops/setup/features.yaml.inc"
    ;

Result<config::KeyChange> key_change(std::string_view key, const Json& value) {
  config::KeyChange change;
  change.value = value;
  for (const auto part : split(trim(key), '.')) change.path.emplace_back(part);
  if (change.path.empty() || has(change.path, ""))
    return fail(Fault::bad_input, "'{}' is not a key such as work.jobs", key);
  if (lower(change.path.back()) == "api_key" && !value.is_null())
    return fail(Fault::bad_input, "a key does not belong in koru.yaml, which gets committed; set KORUN_API_KEY");
  return change;
}

// A command such as `echo a: b # c` is meant as text, not as YAML.
Json typed_value(const std::string& text) {
  const Json value = parse_yaml(text, "").value_or(Json());
  const bool is_collection = value.is_structured() && (text.starts_with('[') || text.starts_with('{'));
  return is_collection || (!value.is_null() && !value.is_string() && dump_json(value) == text) ? value : Json(text);
}

Result<config::Settings> settings_if_written(const std::string& text) {
  const TemporaryFolder scratch = TRY(TemporaryFolder::make());
  TRY(write_file(scratch.path() / "koru.yaml", text, Durability::cached));
  auto settings = config::load_settings(scratch.path());
  if (settings) return settings;
  return fail(Fault::bad_input, "{}. Nothing was changed.",
              replace_all(settings.error().message, scratch.path().string() + "/", ""));
}

}  // namespace

Result<Configured> change_settings(const project::Caller& caller, const Strings& set, const Strings& unset) {
  const Path folder = tickets::find_project(caller.folder).value_or(caller.folder);
  std::vector<config::KeyChange> changes;
  changes.reserve(set.size() + unset.size());
  for (const auto& key : unset) changes.push_back(TRY(key_change(key, Json())));
  for (const auto& each : set) {
    const auto equals = each.find('=');
    if (equals == std::string::npos) return fail(Fault::bad_input, "--set takes KEY=VALUE, such as work.jobs=2");
    changes.push_back(TRY(key_change(each.substr(0, equals), typed_value(each.substr(equals + 1)))));
  }
  const Fd lock = TRY(config::lock_own_files(folder));
  const std::string text = TRY(config::with_keys_changed(folder / "koru.yaml", changes));
  project::Project project(caller, folder, TRY(settings_if_written(text)),
                           config::load_policy(folder).value_or(config::Policy()));
  for (const auto& change : changes) {
    const auto is_about = [&](const std::string& notice) {
      const auto lists = [&](const std::string& key) {
        return (notice + ",").contains(fmt::format(" {},", lower(key)));
      };
      return lists(change.path.front()) || lists(join(change.path, "."));
    };
    if (!change.value.is_null() && std::ranges::any_of(project.settings.notices, is_about))
      return fail(Fault::bad_input, "korun has no setting named {}. Nothing was changed.", change.path.front());
  }
  if (project.store.initialised()) project.start_journal();
  TRY(config::write_own_file(folder, "koru.yaml", text, project.context));
  Configured result{folder / "koru.yaml"};
  for (const auto& change : changes) result.content[join(change.path, ".")] = change.value;
  result.needs_trust = !TRY(config::check_trust(folder, project.sensitive())).changes.empty();
  return result;
}

Result<Json> saved_dashboard_defaults(const Path& project) {
  const Path file = project / dashboard_defaults_file;
  const auto text = TRY(read_file_if_present(file, std::size_t{1} << 20U));
  Json saved = text ? TRY(parse_json(without_bom(*text), file.string())) : Json::object();
  if (!saved.is_object()) return fail(Fault::bad_input, "{} must hold a JSON object", file.string());
  return saved;
}

Result<Configured> change_dashboard_defaults(const project::Caller& caller, const DashboardDefaults& request) {
  constexpr std::string_view name = dashboard_defaults_file;
  const auto project = TRY(project::Project::open(caller));
  const Path file = project->folder / name;
  const Fd lock = TRY(config::lock_own_files(project->folder));
  const Json saved = TRY(saved_dashboard_defaults(project->folder));
  if (!path_exists(file) && request.with_features)
    return fail(Fault::bad_input, "there is no {} yet. Run `korun configure --non-interactive` first.", name);
  const bool on_lan = field(field(request.values, "serve"), "lan") == true;
  const Json serve = {{"host", on_lan ? "0.0.0.0" : "127.0.0.1"}, {"port", 8765}, {"lan", false}, {"auto_port", true}};
  Json config = {{"schema", "koru.config/v1"},
                 {"workspace", project->folder.parent_path().string()},
                 {"ide", "auto"},
                 {"queue_name", "default"},
                 {"serve", serve},
                 {"created_at", iso_time(now())}};
  const Json features = TRY(parse_yaml(feature_sections, "the features"));
  if (request.with_features) config.update(features);
  config.update(saved, true);
  config.update(request.values, true);
  config.update({{"project", project->folder.string()}, {"updated_at", iso_time(now())}});
  if (request.with_features) config["schema"] = "koru.config/v2";
  for (const auto* listed : {&request.enable, &request.disable}) {
    const std::string names = lower(join(*listed, ","));
    for (const auto each : split(names, ',')) {
      const std::string feature(trim(each));
      if (!field(features, feature).contains("enabled") || !config[feature].is_object())
        return fail(Fault::bad_input, "'{}' is not one of vision, mesh, browse and sandbox", feature);
      config[feature]["enabled"] = listed == &request.enable;
    }
  }
  config = with_sorted_keys(config);
  if (project->store.initialised()) project->start_journal();
  TRY(config::write_own_file(project->folder, name, dump_json(config, 2) + "\n", project->context));
  return Configured{file, config};
}

}  // namespace korun::ops
