#include "config/policy.hpp"

#include "config/schema.hpp"
#include "config/state_folder.hpp"
#include "util/core/pattern.hpp"
#include "util/formats/shell.hpp"
#include "util/formats/yaml.hpp"

namespace korun::config {
namespace {

constexpr auto policy_rules = std::to_array<KeyRule>({
    {"llm.allow_commit", KeyRule::Type::flag},
    {"llm.allow_push", KeyRule::Type::flag},
    {"llm.allow_branch_create", KeyRule::Type::flag},
    {"llm.allow_branch_switch", KeyRule::Type::flag},
    {"llm.allow_tag", KeyRule::Type::flag},
    {"llm.allow_destructive_shell", KeyRule::Type::flag},
    {"llm.require_planfile_lifecycle", KeyRule::Type::flag},
    {"llm.require_ci_pass_before_complete", KeyRule::Type::flag},
    {"llm.forbidden_paths", KeyRule::Type::globs},
    {"llm.forbidden_shell_patterns", KeyRule::Type::list},
    {"ci.command", KeyRule::Type::text},
    {"ci.timeout_seconds", KeyRule::Type::duration},
    {"notes", KeyRule::Type::list},
});

constexpr auto policy_switches = std::to_array<std::pair<const char*, bool Policy::*>>({
    {"allow_commit", &Policy::allow_commit},
    {"allow_push", &Policy::allow_push},
    {"allow_branch_create", &Policy::allow_branch_create},
    {"allow_branch_switch", &Policy::allow_branch_switch},
    {"allow_tag", &Policy::allow_tag},
    {"allow_destructive_shell", &Policy::allow_destructive_shell},
    {"require_planfile_lifecycle", &Policy::require_lifecycle},
    {"require_ci_pass_before_complete", &Policy::require_ci},
});

// The script that `koru --init` writes runs whichever tests it finds, as the detected gates do, and gives no results by
// test. An older one exits 0 whatever they say. A newer one is the user's own once they add a command to it.
bool is_korus_starter_script(std::string_view script) {
  static const Pattern opening(R"(\A(set -e\s+)?echo "=== Universal Quality Gates ===")");
  static const Pattern usual(R"(^((set|echo|exit|cd|find|head|testql|\[) .*|task|pytest|npm|make|wup|regix|testql|)"
                             R"((task|npm|make) test|pytest -q|wup status|regix gates)$)");
  if (!opening.found_in(script) || !script.ends_with(R"(echo "=== Quality Gates Complete ===")")) return false;
  if (!script.contains("exit") && !script.contains("set -")) return true;
  return std::ranges::all_of(read_shell(script).commands,
                             [](const SimpleCommand& each) { return usual.found_in(join(each.words, " ")); });
}

// Every default is the strictest value, so any other is looser; a list is looser by what it drops.
Json loosening(const Json& defaults, const Json& rules) {
  Json loosened = Json::object();
  for (const auto& [key, strictest] : defaults.items()) {
    if (strictest.is_boolean()) {
      if (rules[key] != strictest) loosened["policy.llm." + key] = rules[key];
      continue;
    }
    for (const auto& each : strictest) {
      if (!has(rules[key], each)) loosened[fmt::format("policy.llm.{} drops", key)].push_back(each);
    }
  }
  return loosened;
}

Result<Policy> read_policy(const Path& file) {
  const Json defaults = TRY(parse_yaml(default_policy_text(), "the default policy"));
  Strings other_sections;
  Json merged = defaults;
  merged.merge_patch(TRY(read_checked(file, policy_rules, other_sections)));
  const Json& rules = merged["llm"];
  Policy policy{.forbidden_paths = strings_at(rules, "forbidden_paths"),
                .forbidden_commands = strings_at(rules, "forbidden_shell_patterns"),
                .ci_command = std::string(trim(text_at(merged["ci"], "command"))),
                .ci_timeout = from_seconds(number_at(merged["ci"], "timeout_seconds")),
                .notes = strings_at(merged, "notes"),
                .loosened = loosening(defaults["llm"], rules)};
  for (const auto& [key, member] : policy_switches) policy.*member = rules[key];
  if (is_korus_starter_script(policy.ci_command)) policy.ci_command.clear();
  return policy;
}

}  // namespace

std::string_view default_policy_text() {
  return
#include "config/policy.yaml.inc"
      ;
}

Path policy_copy(const Path& project) { return state_folder_of(project) / "policy.yaml"; }

Result<> keep_policy_copy(const Path& project) {
  const auto text = TRY(read_file_if_present(project / policy_file));
  if (!text || *text == read_file(policy_copy(project)).value_or(std::string(default_policy_text()))) return {};
  TRY(make_state_folder(project));
  return write_file(policy_copy(project), *text);
}

Result<Policy> load_policy(const Path& project) {
  if (path_exists(project / policy_file) || !path_exists(policy_copy(project)))
    return read_policy(project / policy_file);
  const Policy earlier = TRY(read_policy(policy_copy(project)));
  Policy policy = TRY(read_policy(project / policy_file));
  add_missing(policy.forbidden_paths, earlier.forbidden_paths);
  add_missing(policy.forbidden_commands, earlier.forbidden_commands);
  std::tie(policy.ci_command, policy.ci_timeout, policy.notes) =
      std::tie(earlier.ci_command, earlier.ci_timeout, earlier.notes);
  policy.notices = {fmt::format("{} is gone, and what it forbade still holds. Copy {} there, or remove that copy",
                                policy_file, policy_copy(project).string())};
  return policy;
}

Json policy_to_json(const Policy& policy) {
  Json json;
  for (const auto& [key, member] : policy_switches) json[key] = policy.*member;
  json.update({{"forbidden_paths", policy.forbidden_paths},
               {"forbidden_shell_patterns", policy.forbidden_commands},
               {"ci_command", policy.ci_command},
               {"ci_timeout_seconds", policy.ci_timeout.count() / 1000},
               {"notes", policy.notes}});
  return json;
}

Policy policy_from_json(const Json& json) {
  Policy policy{.forbidden_paths = strings_at(json, "forbidden_paths"),
                .forbidden_commands = strings_at(json, "forbidden_shell_patterns"),
                .ci_command = text_at(json, "ci_command"),
                .ci_timeout = from_seconds(std::clamp(number_at(json, "ci_timeout_seconds"), 1.0, 1e7)),
                .notes = strings_at(json, "notes")};
  for (const auto& [key, member] : policy_switches) policy.*member = field(json, key) == true;
  return policy;
}

}  // namespace korun::config
