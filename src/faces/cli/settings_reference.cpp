#include "faces/cli/settings_reference.hpp"

#include <map>

#include "config/schema.hpp"

namespace korun {

std::string settings_introduction() {
  return "The keys of `koru.yaml` and `~/.config/korun/config.yaml`. The manual's settings.md gives their meanings and "
         "defaults, or names the page that does.";
}

std::vector<ReferenceEntry> setting_entries() {
  using enum KeyRule::Type;
  static const std::map<KeyRule::Type, const char*> forms = {
      {unused, "Accepted from KodRun's files, and reported as unused"},
      {text, "Text"},
      {choice, "One of: "},
      {flag, "true or false"},
      {count, "A whole number from 1"},
      {amount, "A number such as 2.5 or 200k"},
      {duration, "A duration such as 90s or 10m"},
      {size, "A size such as 500MB"},
      {list, "A list"},
      {globs, "A list of globs, as in .gitignore"},
      {command, "A list of words, or a shell script"},
      {ports, "A list of ports"}};
  std::map<std::string_view, std::map<std::string, std::string>> sections;
  for (const auto& [path, type, choices] : all_setting_rules())
    sections[split(path, '.')[0]].emplace(replace_all(path, "*", "NAME"),
                                          forms.at(type) + replace_all(choices, " ", ", "));
  std::vector<ReferenceEntry> entries;
  entries.reserve(sections.size());
  for (const auto& [name, keys] : sections) entries.push_back({std::string(name), "", {keys.begin(), keys.end()}});
  return entries;
}

}  // namespace korun
