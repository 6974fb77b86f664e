#include "agent/knowledge/entries.hpp"

#include "agent/knowledge/front_matter.hpp"

namespace korun::knowledge {
namespace {

constexpr std::size_t longest_description = 400;
constexpr std::array<std::string_view, 3> scope_names{"coding", "review", "fix"};
constexpr std::array<std::string_view, 4> priority_names{"first", "high", "normal", "low"};

// Fills in what all kinds have. `keys` are the kind's own.
Result<FrontMatter> read_entry(const Document& file, Strings keys, KnowledgeEntry& entry, Strings& warnings) {
  static const Pattern heading(R"(^#+\s*)");
  FrontMatter matter = TRY(FrontMatter::parse(file));
  keys.emplace_back("description");
  append(warnings, matter.misspellings(keys));
  std::string description = TRY(matter.text("description"));
  if (description.empty()) description = heading.replace_all(first_line(matter.body()), "");
  entry = {Path(file.source).stem(), file.source, shorten(replace_all(description, "\n", " "), longest_description),
           matter.body(), matter.body_line()};
  return matter;
}

Result<> take_name(const FrontMatter& matter, std::string_view key, KnowledgeEntry& entry) {
  static const Pattern word(R"(^[^\s/]{1,64}$)");
  const std::string given = TRY(matter.text(key));
  if (!given.empty()) entry.name = given.substr(given.starts_with('/') ? 1 : 0);
  entry.name = replace_all(entry.name, " ", "-");
  if (word.found_in(entry.name)) return {};
  return fail(Fault::bad_input, "{}: {} must be one word of at most 64 bytes", matter.place_of(key), key);
}

Result<Strings> lower_list(const FrontMatter& matter, std::string_view key) {
  Strings items = TRY(matter.list(key));
  for (auto& item : items) item = lower(item);
  return items;
}

// Other agents separate them by spaces too, and add a pattern to a name, which is dropped here.
Result<Strings> tool_list(const FrontMatter& matter, std::string_view key) {
  static const Pattern tool(R"(([\w*.-]+)(?:\([^)]*\)|:.*)?)");
  Strings names;
  for (const auto& item : TRY(matter.list(key))) {
    for (const auto& found : tool.find_all(item)) names.push_back(config::usual_tool_name(found[1]));
  }
  return names;
}

}  // namespace

std::string_view name_of(RuleScope scope) { return scope_names.at(static_cast<std::size_t>(scope)); }
std::string_view name_of(ProjectRule::Priority priority) {
  return priority_names.at(static_cast<std::size_t>(priority));
}

ProjectRule instructions_in(const Document& file) {
  const std::string body = file.text.substr(0, file.text.find_last_not_of(" \t\n") + 1);
  return {{file.source, file.source, shorten(first_line(body), longest_description), body},
          ProjectRule::Priority::first};
}

Result<ProjectRule> read_rule(const Document& file, Strings& warnings) {
  ProjectRule rule;
  const FrontMatter matter = TRY(read_entry(file, {"priority", "scope", "globs"}, rule, warnings));
  const std::string priority = TRY(matter.choice("priority", {"high", "normal", "low"}));
  if (priority == "high") rule.priority = ProjectRule::Priority::high;
  if (priority == "low") rule.priority = ProjectRule::Priority::low;
  const Strings scopes = TRY(lower_list(matter, "scope"));
  for (const auto& name : scopes) {
    const auto* found = std::ranges::find(scope_names, name);
    if (found != scope_names.end()) rule.scopes.push_back(static_cast<RuleScope>(found - scope_names.begin()));
    if (found == scope_names.end() && name != "all")
      return fail(Fault::bad_input, "{}: scope must be one of: all, coding, review, fix", matter.place_of("scope"));
  }
  if (has(scopes, "all")) rule.scopes.clear();
  rule.globs = TRY(matter.globs("globs"));
  return rule;
}

Result<Snippet> read_snippet(const Document& file, Strings& warnings) {
  Snippet snippet;
  const Strings keys = {"tags", "requires", "paths", "lang", "placeholders", "related", "name"};
  const FrontMatter matter = TRY(read_entry(file, keys, snippet, warnings));
  TRY(take_name(matter, "name", snippet));
  snippet.tags = TRY(lower_list(matter, "tags"));
  snippet.needs = TRY(lower_list(matter, "requires"));
  snippet.paths = TRY(matter.globs("paths"));
  snippet.related = TRY(matter.list("related"));
  snippet.language = TRY(matter.text("lang"));
  snippet.placeholders = TRY(matter.map("placeholders"));
  return snippet;
}

Result<CustomCommand> read_custom_command(const Document& file, Strings& warnings) {
  CustomCommand command;
  const FrontMatter matter = TRY(read_entry(file, {"command"}, command, warnings));
  TRY(take_name(matter, "command", command));
  if (command.body.empty())
    return fail(Fault::bad_input, "{}:{}: the command has no prompt", file.source, command.body_line);
  return command;
}

Result<Skill> read_skill(const Document& file, Strings& warnings) {
  Skill skill;
  const FrontMatter matter = TRY(read_entry(file, {"name", "allowed_tools"}, skill, warnings));
  skill.name = Path(file.source).parent_path().filename();
  TRY(take_name(matter, "name", skill));
  skill.tools = TRY(tool_list(matter, "allowed_tools"));
  return skill;
}

Result<SubAgent> read_sub_agent(const Document& file, Strings& warnings) {
  SubAgent agent;
  const Strings keys = {"name", "tools", "disallowed_tools", "model", "permission_mode", "max_turns"};
  const FrontMatter matter = TRY(read_entry(file, keys, agent, warnings));
  TRY(take_name(matter, "name", agent));
  agent.tools = TRY(tool_list(matter, "tools"));
  agent.barred_tools = TRY(tool_list(matter, "disallowed_tools"));
  agent.profile = TRY(matter.text("model"));
  if (agent.profile == "inherit") agent.profile.clear();
  agent.read_only = lower(TRY(matter.text("permission_mode"))) == "plan";
  if (const std::string steps = TRY(matter.text("max_turns")); !steps.empty()) {
    agent.most_steps = static_cast<int>(std::clamp<std::int64_t>(parse_integer(steps).value_or(0), 0, 1'000'000));
    if (agent.most_steps == 0)
      return fail(Fault::bad_input, "{}: max_turns must be a whole number from 1", matter.place_of("max_turns"));
  }
  for (const char* key : {"permission_mode", "background", "isolation"}) {
    const std::string value = lower(TRY(matter.text(key)));
    if (!has(Strings{"", "plan", "default", "false"}, value))
      warnings.push_back(fmt::format("{}: {}: {} has no effect in korun", matter.place_of(key), key, value));
  }
  return agent;
}

}  // namespace korun::knowledge
