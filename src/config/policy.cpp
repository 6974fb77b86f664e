#include "config/policy.hpp"

#include "base/yaml.hpp"
#include "config/schema.hpp"

namespace korun {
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
    {"llm.forbidden_paths", KeyRule::Type::list},
    {"llm.forbidden_shell_patterns", KeyRule::Type::list},
    {"ci.command", KeyRule::Type::text},
    {"ci.timeout_seconds", KeyRule::Type::duration},
    {"notes", KeyRule::Type::list},
});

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

}  // namespace

std::string_view default_policy_text() {
  return
#include "config/policy.yaml.inc"
      ;
}

Result<Policy> load_policy(const Path& project) {
  const Json defaults = TRY(parse_yaml(default_policy_text(), "the default policy"));
  Strings other_sections;
  Json merged = defaults;
  merged.merge_patch(TRY(read_checked(project / policy_file, policy_rules, other_sections)));
  const Json& rules = merged["llm"];
  return Policy{.allow_commit = rules["allow_commit"],
                .allow_branch_create = rules["allow_branch_create"],
                .forbidden_paths = strings_at(rules, "forbidden_paths"),
                .forbidden_commands =
                    rules["allow_destructive_shell"] ? Strings() : strings_at(rules, "forbidden_shell_patterns"),
                .ci_command = std::string(trim(text_at(merged["ci"], "command"))),
                .ci_timeout = from_seconds(number_at(merged["ci"], "timeout_seconds")),
                .notes = strings_at(merged, "notes"),
                .loosened = loosening(defaults["llm"], rules)};
}

}  // namespace korun
