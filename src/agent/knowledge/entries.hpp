#pragma once

#include "agent/knowledge/knowledge_files.hpp"

// The kinds of Markdown file that teach the agent about a project.
namespace korun::knowledge {

enum class RuleScope { coding, review, fix };
using RuleScopes = std::vector<RuleScope>;

struct KnowledgeEntry {
  std::string name;
  std::string file;
  std::string description;  // on one line; the body's first, if it has none
  std::string body;
  std::size_t body_line = 1;
};

struct ProjectRule : KnowledgeEntry {
  enum class Priority { first, high, normal, low };  // AGENTS.md and the memory come first

  Priority priority = Priority::normal;
  RuleScopes scopes;  // empty for all
  Strings globs;      // empty for every file
  std::vector<Document> references;

  bool holds_in(const RuleScopes& any) const {
    return scopes.empty() || std::ranges::find_first_of(scopes, any) != scopes.end();
  }
};

struct Snippet : KnowledgeEntry {
  Strings tags;  // in lower case
  Strings needs;
  Strings paths;
  Strings related;
  std::string language;
  std::map<std::string, std::string> placeholders;

  bool is_overview() const { return has(tags, "architecture") || has(tags, "overview") || has(tags, "structure"); }
};

// Its name has no slash.
struct CustomCommand : KnowledgeEntry {};

struct Skill : KnowledgeEntry {
  Strings tools;  // if any, all that may be used once it is loaded
};

struct SubAgent : KnowledgeEntry {
  Strings tools;  // if any, all that it may use
  Strings barred_tools;
  std::string profile;
  bool read_only = false;
  int most_steps = 0;  // zero for the conversation's own limit
};

// A file such as AGENTS.md, which has no front matter of ours.
ProjectRule instructions_in(const Document& file);
// An error means that the file cannot be used. Both it and the warnings start with the file and the line.
Result<ProjectRule> read_rule(const Document& file, Strings& warnings);
Result<Snippet> read_snippet(const Document& file, Strings& warnings);
Result<CustomCommand> read_custom_command(const Document& file, Strings& warnings);
Result<Skill> read_skill(const Document& file, Strings& warnings);
Result<SubAgent> read_sub_agent(const Document& file, Strings& warnings);

std::string_view name_of(RuleScope scope);
std::string_view name_of(ProjectRule::Priority priority);

template <class Entries>
const Entries::value_type* entry_named(const Entries& entries, std::string_view name) {
  const auto found = std::ranges::find_if(
      entries, [&](const KnowledgeEntry& each) { return lower(each.name) == lower(trim(name)) || each.file == name; });
  return found == entries.end() ? nullptr : &*found;
}

template <class Entries>
Strings entry_names(const Entries& entries) {
  Strings names;
  for (const KnowledgeEntry& each : entries) names.push_back(each.name);
  return names;
}

}  // namespace korun::knowledge
