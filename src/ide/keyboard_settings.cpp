#include "ide/keyboard_settings.hpp"

#include "config/places.hpp"
#include "util/core/pattern.hpp"
#include "util/formats/toml.hpp"

namespace korun::ide {
namespace {

Result<Environment> read_submit_keys(const Path& file) {
  static const Pattern key(R"(^(?:(?:ctrl|shift|alt|super)\+)?(?:[A-Z]\w*|[a-z])$)");
  const Json settings =
      TRY(parse_toml(TRY(read_file_if_present(file, std::size_t{1} << 20U)).value_or(""), file.native()));
  const Json& table = field(settings, "submit_keys");
  Environment keys;
  for (const auto& each : table.items()) {
    keys[each.key()] = text_at(table, each.key());
    if (!key.found_in(keys[each.key()]))
      return fail(R"({}: write a key with at most one modifier for {}, as in zed = "ctrl+Return")", file.string(),
                  each.key());
  }
  return keys;
}

}  // namespace

std::string submit_key_of(const IdeRow& ide, const Context& context) {
  const auto read = read_submit_keys(config::user_config_folder().parent_path() / "koru/autopilot.toml");
  if (!read) context.notice(read.error().message + "; the usual submit keys apply");
  Environment keys = read.value_or(Environment());
  for (const auto& key : {keys[ide.id], ide.submit_key, keys["default"]}) {
    if (!key.empty()) return key;
  }
  return "Return";
}

Path calibration_file(const Path& folder) { return folder / ".koru/ide-os-injector.json"; }

std::optional<ScreenPoint> calibrated_point(const std::string& profile, const Path& project) {
  for (const Path& folder : {project, home_folder()}) {
    if (folder.empty()) continue;
    const std::string text = read_file(calibration_file(folder), std::size_t{1} << 16U).value_or("");
    const Json found = field(parse_json(text, "").value_or(Json()), profile);
    const auto place = [&](const char* key) {
      return static_cast<int>(std::clamp(number_at(found, key), 0.0, 32767.0));
    };
    if (field(found, "chat_x").is_number() && field(found, "chat_y").is_number())
      return ScreenPoint{place("chat_x"), place("chat_y")};
  }
  return std::nullopt;
}

Result<> save_calibration(const Path& file, const std::string& profile, ScreenPoint point, const Scope& scope) {
  Json profiles = TRY(parse_json(TRY(read_file_if_present(file)).value_or("{}"), file.native()));
  if (!profiles.is_object()) return fail(Fault::bad_input, "{} must hold an object; fix or delete it", file.string());
  profiles[profile] = {{"chat_x", point.x}, {"chat_y", point.y}};
  scope.announce({Effect::Kind::file, "write", {{"paths", {file.string()}}}});
  return write_file(file, dump_json(with_sorted_keys(profiles), 2) + '\n');
}

}  // namespace korun::ide
