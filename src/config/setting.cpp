#include "config/setting.hpp"

namespace korun::config {
namespace {

constinit const AnySetting* last_declared_setting = nullptr;

}  // namespace

AnySetting::AnySetting(KeyRule::Type type, const SettingSpec& spec) noexcept
    : type_(type), spec_(spec), previous_(std::exchange(last_declared_setting, this)) {}

std::vector<const AnySetting*> AnySetting::all() {
  std::vector<const AnySetting*> settings;
  for (const auto* each = last_declared_setting; each != nullptr; each = each->previous_) settings.push_back(each);
  std::ranges::sort(settings, {}, [](const AnySetting* each) { return each->spec_.key; });
  return settings;
}

const AnySetting* AnySetting::at(const Strings& path) {
  const auto fits = [](std::string_view part, const std::string& name) { return part == "*" || part == name; };
  for (const auto* each = last_declared_setting; each != nullptr; each = each->previous_) {
    if (std::ranges::equal(split(each->spec_.key, '.'), path, fits)) return each;
  }
  return nullptr;
}

const Json& AnySetting::json_given_in(const Json& settings) const {
  const auto name = spec_.key.find('*');
  const Json* value = &settings;
  for (const auto part : split(name == std::string_view::npos ? spec_.key : spec_.key.substr(name), '.')) {
    if (part != "*") value = &field(*value, part);
  }
  return *value;
}

Json AnySetting::json_in(const Json& settings) const {
  const Json& given = json_given_in(settings);
  return given.is_null() || given == Json("") ? json_of_default(spec_.by_default) : given;
}

// A unit test holds that every default is valid.
Json AnySetting::json_of_default(std::string_view written) const {
  return written.empty() ? Json() : read_written_value(rule(), written).value();
}

std::size_t AnySetting::index_of_choice(const Json& value) const {
  const auto choices = split(spec_.choices, ' ');
  return static_cast<std::size_t>(std::ranges::find(choices, value.get<std::string>()) - choices.begin());
}

void AnySetting::convert(const Json& value, bool& to) { value.get_to(to); }
void AnySetting::convert(const Json& value, int& to) { value.get_to(to); }
void AnySetting::convert(const Json& value, double& to) { value.get_to(to); }
void AnySetting::convert(const Json& value, Duration& to) { to = from_seconds(value.get<double>()); }
void AnySetting::convert(const Json& value, std::string& to) { value.get_to(to); }
void AnySetting::convert(const Json& value, Strings& to) { value.get_to(to); }
void AnySetting::convert(const Json& value, std::vector<int>& to) { value.get_to(to); }

void AnySetting::convert(const Json& value, std::map<std::string, std::string>& to) {
  for (const auto& [name, text] : value.items()) to[name] = text;
}

Result<Json> read_settings_file(const Path& file, Strings& other_sections) {
  std::vector<KeyRule> rules;
  std::ranges::transform(AnySetting::all(), std::back_inserter(rules), &AnySetting::rule);
  return read_checked(file, rules, other_sections);
}

}  // namespace korun::config
