#include "faces/cli/settings_reference.hpp"

#include "config/setting.hpp"

namespace korun::cli {
namespace {

std::string sentence_on_values(const config::KeyRule& rule) {
  using enum config::KeyRule::Type;
  switch (rule.type) {
    case unused:
      return "It is accepted with any value, and a notice says that it has no effect.";
    case text:
      return "Takes text.";
    case choice:
      return fmt::format("Takes {} `{}`.", rule.choices.contains(' ') ? "one of" : "only",
                         replace_all(rule.choices, " ", "`, `"));
    case flag:
      return "Takes `true` or `false`.";
    case count:
      return rule.most > 0 ? fmt::format("Takes a whole number from 1 to {}.", rule.most)
                           : "Takes a whole number from 1.";
    case amount:
      return "Takes a number.";
    case duration:
      return "Takes a duration.";
    case size:
      return "Takes a size.";
    case list:
      return "Takes a list.";
    case globs:
      return "Takes a list of globs.";
    case variables:
      return "Takes a list of names, such as `[DATABASE_URL, \"AWS_*\"]`.";
    case command:
      return "Takes a list of words, or a shell script.";
    case ports:
      return "Takes a list of ports.";
  }
  std::unreachable();
}

std::string sentence_on_default(const config::SettingSpec& spec) {
  if (spec.by_default.empty()) return fmt::format("If it is not set, {}.", spec.if_unset);
  const auto& [value, when] = spec.special_default;
  return fmt::format("Default: `{}`{}.", spec.by_default,
                     value.empty() ? "" : fmt::format(", or `{}` {}", value, when));
}

std::string_view sentence_on_trust(config::InProject rule) {
  switch (rule) {
    case config::InProject::allowed:
      return "Needs no trust.";
    case config::InProject::needs_trust:
      return "Needs trust.";
    case config::InProject::needs_trust_to_override:
      return "Needs trust if it overrides your own file.";
    case config::InProject::refused:
      return "A project cannot set it, even with trust.";
  }
  std::unreachable();
}

std::string meaning_of_setting(const config::AnySetting& setting) {
  const config::SettingSpec& spec = setting.spec();
  Strings sentences{std::string(spec.help), sentence_on_values(setting.rule())};
  if (setting.rule().type != config::KeyRule::Type::unused) sentences.push_back(sentence_on_default(spec));
  if (spec.project_only_adds) sentences.emplace_back("A project's list only adds to yours.");
  sentences.emplace_back(sentence_on_trust(spec.in_project));
  return join(sentences, " ");
}

}  // namespace

std::string settings_introduction() {
  return "These are the keys of `koru.yaml` and `~/.config/korun/config.yaml`. NAME stands for a name of your "
         "choosing.\n"
         "A number may be written as `2.5` or `200k`, a duration as `90s`, `10m` or `2h`, and a size as `500MB`.\n"
         "Globs are written as in `.gitignore`. A key that needs trust counts at once in your own file, but in a "
         "project's\n"
         "file only after `korun trust`.";
}

std::vector<ReferenceEntry> setting_entries() {
  std::vector<ReferenceEntry> entries;
  for (const auto* setting : config::AnySetting::all()) {
    const std::string_view key = setting->spec().key;
    const std::string_view section = key.substr(0, key.find('.'));
    if (entries.empty() || entries.back().title != section) entries.push_back({std::string(section)});
    entries.back().terms.emplace_back(replace_all(key, "*", "NAME"), meaning_of_setting(*setting));
  }
  return entries;
}

}  // namespace korun::cli
