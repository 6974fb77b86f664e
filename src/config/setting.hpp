#pragma once

#include <map>

#include "config/schema.hpp"
#include "util/core/time.hpp"

namespace korun::config {

// What happens when a project's files set a key. They may come from a stranger's clone.
enum class InProject {
  allowed,
  needs_trust,
  needs_trust_to_override,  // only where the user's own files give another value
  refused,
};

// A default that takes the place of the ordinary one in one case.
struct SpecialDefault {
  std::string_view value;
  std::string_view when;  // follows the value in a sentence
};

// All that is known about one key of the settings. The files' validation, trust and the reference come from this.
struct SettingSpec {
  std::string_view key;      // dotted; * stands for a name of the user's choosing
  std::string_view help;     // whole sentences
  std::string_view choices;  // separated by spaces; for an enum, in the order of its values
  int most = 0;              // for a count; zero if it has no limit of its own
  // A setting has either `by_default` or `if_unset`.
  std::string_view by_default;  // as a user would write it
  SpecialDefault special_default;
  std::string_view if_unset;  // completes "If it is not set, "
  InProject in_project = InProject::allowed;
  bool project_only_adds = false;  // a project's list is added to the user's, and does not replace it
};

// A setting of any type. Constructing one declares it to the whole program, so each is a static member of a section in
// config/sections/.
class AnySetting {
 public:
  AnySetting(KeyRule::Type type, const SettingSpec& spec) noexcept;
  AnySetting(const AnySetting&) = delete;
  AnySetting& operator=(const AnySetting&) = delete;

  // Sorted by key.
  static std::vector<const AnySetting*> all();
  // The setting that a place in a checked file belongs to. Null if there is none.
  static const AnySetting* at(const Strings& path);

  const SettingSpec& spec() const { return spec_; }
  KeyRule rule() const { return {spec_.key, type_, spec_.choices, spec_.most}; }

  // `settings` is checked settings, such as Settings::merged. For a key with a name in it, such as gates.*.run, it is
  // the entry of one name. Null if the key is not set.
  const Json& json_given_in(const Json& settings) const;
  // The same, but the default if the key is not set or is an empty text.
  Json json_in(const Json& settings) const;

 protected:
  // Null if `written` is empty.
  Json json_of_default(std::string_view written) const;
  std::size_t index_of_choice(const Json& value) const;

  static void convert(const Json& value, bool& to);
  static void convert(const Json& value, int& to);
  static void convert(const Json& value, double& to);
  static void convert(const Json& value, Duration& to);
  static void convert(const Json& value, std::string& to);
  static void convert(const Json& value, Strings& to);
  static void convert(const Json& value, std::vector<int>& to);
  static void convert(const Json& value, std::map<std::string, std::string>& to);

 private:
  KeyRule::Type type_;
  SettingSpec spec_;
  const AnySetting* previous_;  // the one that was declared before it
};

// Is validated as `Kind`, and read as `Value`. `settings` is as for AnySetting::json_given_in.
template <KeyRule::Type Kind, class Value>
class Setting : public AnySetting {
 public:
  explicit Setting(const SettingSpec& declared) noexcept : AnySetting(Kind, declared) {}

  // What is set, else the default. With neither, it is empty or zero.
  Value in(const Json& settings) const { return typed(json_in(settings)); }
  // Only what is set.
  std::optional<Value> given_in(const Json& settings) const {
    const Json& value = json_given_in(settings);
    return value.is_null() ? std::nullopt : std::optional(typed(value));
  }
  Value default_value() const { return typed(json_of_default(spec().by_default)); }
  Value special_default() const { return typed(json_of_default(spec().special_default.value)); }

 private:
  Value typed(const Json& value) const {
    Value result{};
    if (value.is_null()) return result;
    if constexpr (std::is_enum_v<Value>) {
      result = static_cast<Value>(index_of_choice(value));
    } else {
      convert(value, result);
    }
    return result;
  }
};

using TextSetting = Setting<KeyRule::Type::text, std::string>;
// Its key ends in a name of the user's, such as mcp.*.env.*.
using TextMapSetting = Setting<KeyRule::Type::text, std::map<std::string, std::string>>;
// `Value` is an enum or a string.
template <class Value>
using ChoiceSetting = Setting<KeyRule::Type::choice, Value>;
using FlagSetting = Setting<KeyRule::Type::flag, bool>;
using CountSetting = Setting<KeyRule::Type::count, int>;
using AmountSetting = Setting<KeyRule::Type::amount, double>;
using DurationSetting = Setting<KeyRule::Type::duration, Duration>;
using SizeSetting = Setting<KeyRule::Type::size, double>;  // in bytes
using ListSetting = Setting<KeyRule::Type::list, Strings>;
using GlobsSetting = Setting<KeyRule::Type::globs, Strings>;
using VariablesSetting = Setting<KeyRule::Type::variables, Strings>;  // their names, or globs of those
using CommandSetting = Setting<KeyRule::Type::command, Strings>;
using PortsSetting = Setting<KeyRule::Type::ports, std::vector<int>>;
using UnusedSetting = Setting<KeyRule::Type::unused, std::string>;

// Reads a file of settings, as read_checked does.
Result<Json> read_settings_file(const Path& file, Strings& other_sections);

}  // namespace korun::config
