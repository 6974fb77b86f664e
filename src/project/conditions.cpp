#include "project/conditions.hpp"

#include "lang/manifest.hpp"
#include "util/os/environment.hpp"

namespace korun::project {
namespace {

bool has_key(const std::string& path, const std::string& text, const std::string& dotted) {
  const auto keys = split(dotted, '.');
  const auto document = lang::parse_manifest(path, text);
  // The tool of a file that is broken is still a gate, and says what is wrong with it.
  if (!document) return text.contains(keys.back());
  const Json* value = &*document;
  for (const auto key : keys) value = &field(*value, key);
  return !value->is_null();
}

}  // namespace

bool ConditionTester::holds(const lang::Condition& condition) const {
  using enum lang::Condition::Subject;
  if (condition.subject == program) return find_program(condition.name, search_path).has_value();
  if (condition.subject == own_program) return !own_path.empty() && find_program(condition.name, own_path);
  if (condition.subject == ci_tool) return has(ci_tools, condition.name);
  const bool any_will_do = !condition.text && condition.key.empty() && nested.empty();
  return std::ranges::any_of(files.matching(condition.name, any_will_do ? 1 : SIZE_MAX), [&](const std::string& path) {
    if (std::ranges::any_of(nested, [&](const auto& folder) { return path.starts_with(folder); })) return false;
    if (condition.text) return condition.text->found_in(files.read(path));
    return condition.key.empty() || has_key(path, files.read(path), condition.key);
  });
}

bool ConditionTester::any_holds(const std::vector<lang::Condition>& conditions) const {
  return std::ranges::any_of(conditions, [&](const auto& condition) { return holds(condition); });
}

bool ConditionTester::applies(const lang::Conditions& conditions) const {
  return (conditions.when.empty() || any_holds(conditions.when)) && !any_holds(conditions.unless);
}

}  // namespace korun::project
