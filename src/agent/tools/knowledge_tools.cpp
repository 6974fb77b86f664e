#include "agent/knowledge/knowledge.hpp"
#include "agent/tools/tool.hpp"

namespace korun::tools {
namespace {

// What is left of a result's size for the text itself.
constexpr std::size_t knowledge_result_limit = tool_result_limit - 500;

template <class Entries>
Result<const typename Entries::value_type*> entry_asked_for(const Entries& entries, std::string_view kind,
                                                            const std::string& name) {
  if (const auto* found = knowledge::entry_named(entries, name)) return found;
  return fail("There is no {} '{}'. There are: {}.", kind, shorten(name, 100),
              shorten(join(knowledge::entry_names(entries), ", "), 2000));
}

Result<std::string> get_rule(const ToolUse& use) {
  TRY(use.require({.subject = use.text("name")}));
  const knowledge::Knowledge& knowledge = *use.caller.knowledge;
  const knowledge::ProjectRule& rule = *TRY(entry_asked_for(knowledge.rules, "rule", use.text("name")));
  const knowledge::RuleParts made =
      knowledge::parts_of_rules({rule}, knowledge.settings.reference_bytes, knowledge_result_limit);
  if (!made.parts.empty()) return join(made.parts, "\n");
  return rule.body.empty() ? "The rule is empty." : fmt::format("It is long. Read it with read_file: {}", rule.file);
}

Result<std::string> get_skill(const ToolUse& use) {
  TRY(use.require({.subject = use.text("name")}));
  const knowledge::Knowledge& knowledge = *use.caller.knowledge;
  const knowledge::Skill& skill = *TRY(entry_asked_for(knowledge.skills, "skill", use.text("name")));
  const bool wants_file = use.arguments.contains("file");
  const std::string whole = wants_file ? TRY(knowledge.read_skill_file(skill, use.text("file"))).text : skill.body;
  const std::size_t pages =
      std::max<std::size_t>(1, (whole.size() + knowledge_result_limit - 1) / knowledge_result_limit);
  const std::size_t page = std::clamp<std::size_t>(use.count("page"), 1, pages);
  std::string text = printable(whole.substr((page - 1) * knowledge_result_limit, knowledge_result_limit));
  if (page < pages) text += fmt::format("\n[It goes on with page {}.]", page + 1);
  if (wants_file) return text;
  const Path folder = Path(skill.file).parent_path();
  text += folder.is_relative() ? fmt::format("\n\n[The skill's files are in {}.]", folder.string())
                               : "\n\n[For a file that the skill names, call get_skill again with `file`.]";
  if (skill.tools.empty()) return text;
  append(use.caller.of_skills, skill.tools);
  return text + fmt::format("\n[For the rest of this task, use only: {}.]", shorten(join(skill.tools, ", "), 200));
}

Result<std::string> search_docs(const ToolUse& use) {
  TRY(use.require({.subject = use.text("query")}));
  const knowledge::SearchQuery query{.text = use.kit.tool_context.secrets.mask(use.text("query")), .with_pages = true};
  const auto passages = TRY(use.caller.knowledge->search->find(query, use.context));
  return passages.empty() ? "Nothing was found. Source code is not searched: use grep for that."
                          : knowledge::passages_text(passages, knowledge_result_limit);
}

Result<std::string> delegate_task(const ToolUse& use) {
  const std::string name = use.arguments.contains("agent") ? use.text("agent") : "general";
  const knowledge::SubAgent& agent = *TRY(entry_asked_for(use.caller.knowledge->agents, "agent", name));
  TRY(use.require({.subject = agent.name}));
  if (trim(use.text("prompt")).empty()) return fail("The prompt is empty. The agent knows only what you write there.");
  return use.caller.delegate(agent, use.text("prompt"), use.context);
}

}  // namespace

ToolList knowledge_tools() {
  using enum Tool::Nature;
  return {
      {{"search_docs", "Search the project's rules and documents, a language guide and fetched pages; not its code.",
        parameters_of({"query"})},
       reads,
       "searching the documents for",
       search_docs,
       [](const ToolCaller& caller) { return caller.knowledge != nullptr; }},
      {{"get_rule", "Read one of the project's rules.", parameters_of({"name"})},
       reads,
       "reading the rule",
       get_rule,
       [](const ToolCaller& caller) {
         return caller.knowledge && caller.knowledge->settings.rule_tool && !caller.knowledge->rules.empty();
       }},
      {{"get_skill", "Load a skill's instructions, or one of its files.",
        parameters_of({"name", "file?", "page?:integer"})},
       steers,
       "loading the skill",
       get_skill,
       [](const ToolCaller& caller) { return caller.knowledge && !caller.knowledge->skills.empty(); }},
      {{"task_delegate", "Have a sub-agent, such as explore or general, do one task with a fresh history and report.",
        parameters_of({"prompt All that it needs to know", "agent?"})},
       steers,
       "delegating:",
       delegate_task,
       [](const ToolCaller& caller) { return caller.knowledge && caller.delegate; }},
  };
}

}  // namespace korun::tools
