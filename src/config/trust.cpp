#include "config/trust.hpp"

#include "config/setting.hpp"
#include "config/state_folder.hpp"
#include "util/core/hash.hpp"
#include "util/core/pattern.hpp"
#include "util/formats/url.hpp"
#include "util/os/record.hpp"

namespace korun::config {
namespace {

constexpr int trust_version = 1;

// `users` is what the user's own files say at `path`.
bool needs_trust_at(const Strings& path, const Json& value, const Json& users) {
  const AnySetting* setting = AnySetting::at(path);
  const InProject rule = setting == nullptr ? InProject::needs_trust : setting->spec().in_project;
  return rule == InProject::needs_trust ||
         (rule == InProject::needs_trust_to_override && !users.is_null() && users != value);
}

void collect_sensitive(const Json& value, const Json& users, Strings& path, Json& sensitive) {
  if (value.is_object()) {
    for (const auto& [name, each] : value.items()) {
      path.push_back(name);
      collect_sensitive(each, field(users, name), path, sensitive);
      path.pop_back();
    }
  } else if (needs_trust_at(path, value, users)) {
    const std::string key = join(path, ".");
    // The name of a variable is no secret, and says which of the user's keys would be sent.
    static const Pattern reference(R"(^(\w+ )?\$\{\w+\}$)");
    const bool secret = value.is_string() && !reference.found_in(value.get<std::string>()) &&
                        is_secret_name(key.substr(key.rfind('.') + 1));
    sensitive[key] = secret ? Json(trust_digest(dump_json(value))) : value;
  }
}

}  // namespace

Json sensitive_settings(const Json& layer, const Json& users) {
  Json sensitive = Json::object();
  Strings path;
  collect_sensitive(layer, users, path, sensitive);
  return sensitive;
}

std::string trust_digest(std::string_view text) { return "sha256:" + sha256_hex(text).substr(0, 16); }

Path trust_file(const Path& project) { return state_folder_of(project) / "trust.json"; }

Result<Trust> check_trust(const Path& project, const Json& sensitive) {
  const Json record = TRY(read_record(trust_file(project), trust_version));
  Trust trust{.granted = !record.is_null()};
  for (const auto& [key, value] : sensitive.items()) {
    const Json& trusted = field(field(record, "sensitive"), key);
    if (trusted == value) continue;
    trust.changes.push_back(
        fmt::format("{}: {} ({})", key, dump_json(value), trusted.is_null() ? "new" : "was " + dump_json(trusted)));
  }
  return trust;
}

Result<> grant_trust(const Path& project, const Json& sensitive) {
  TRY(make_state_folder(project));
  return write_record(trust_file(project), trust_version, {{"project", project.string()}, {"sensitive", sensitive}});
}

}  // namespace korun::config
