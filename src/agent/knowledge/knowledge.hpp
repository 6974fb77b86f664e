#pragma once

#include "agent/knowledge/doc_search.hpp"
#include "agent/knowledge/entries.hpp"
#include "agent/knowledge/stack.hpp"

namespace korun::knowledge {

constexpr std::string_view memory_file = ".kodrun/memory.md";

// What a project's files teach its agent, as they were when it was loaded. Threads may share it.
struct Knowledge {
  // A file that cannot be used is left out, and is among the problems. Nothing is indexed yet.
  static Result<std::shared_ptr<const Knowledge>> load(const Path& project, config::KnowledgeSettings settings,
                                                       const config::Policy& policy, const Secrets& secrets);
  void report_problems(const Context& context) const;

  // Those that hold only for some files and match one of `paths`, with any AGENTS.md in the folders on their way.
  std::vector<ProjectRule> rules_for_paths(const RuleScopes& scopes, const Strings& paths) const;
  // Those that hold for every file, by priority.
  std::vector<ProjectRule> standing_rules(const RuleScopes& scopes) const;
  // Both kinds, ready for a prompt, in at most `limit` bytes.
  std::string rules_text(const RuleScopes& scopes, const Strings& paths, std::size_t limit) const;
  const ProjectRule* find_rule(std::string_view name) const { return entry_named(rules, name); }
  // The snippets that are tagged architecture, overview or structure, whole.
  std::string overviews() const;
  Result<Document> read_skill_file(const Skill& skill, const std::string& path) const;

  Path project;
  config::KnowledgeSettings settings;
  KnowledgeFiles files;
  ProjectLanguage language;
  std::vector<ProjectRule> rules;
  std::vector<Snippet> snippets;
  std::vector<Snippet> unfit_snippets;  // they require what the project does not use
  std::vector<CustomCommand> commands;
  std::vector<Skill> skills;
  std::vector<SubAgent> agents;  // korun's own come last
  Strings problems;
  std::unique_ptr<DocSearch> search;
};

constexpr std::string_view built_in_source = "built in";

// Rules as a prompt holds them: a part for each, then one for each file that they refer to, once.
struct RuleParts {
  Strings parts;
  std::vector<ProjectRule> left_out;  // for lack of room
};
RuleParts parts_of_rules(const std::vector<ProjectRule>& rules, std::size_t reference_bytes, std::size_t limit);

}  // namespace korun::knowledge
