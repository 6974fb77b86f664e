#include "agent/briefing.hpp"

namespace korun::agent {
namespace {

constexpr std::size_t most_named_files = 100;

std::size_t bytes_in(const Strings& parts) {
  std::size_t bytes = 0;
  for (const auto& part : parts) bytes += part.size() + 1;
  return bytes;
}

// It names the tool as one behind more_tools, so that the tools on offer are the same in every project.
std::string how_to_call(std::string_view tool, std::string_view arguments) {
  return fmt::format(R"(call more_tools with {{"name": "{}", "arguments": {{{}}}}})", tool, arguments);
}

// Without its tool, an entry is listed by the file that can be read in its place.
template <class Entries>
void add_listing(Strings& parts, std::string_view what, const std::string& how, const Entries& entries,
                 std::size_t limit) {
  if (entries.empty()) return;
  std::string text = fmt::format("{}; {}:", what, how.empty() ? "read its file" : how);
  for (auto entry = entries.begin(); entry != entries.end(); ++entry) {
    const std::string line = fmt::format("\n- {}: {}", how.empty() ? entry->file : entry->name, entry->description);
    const bool fits = text.size() + line.size() <= limit;
    text += fits ? line : fmt::format("\n- and {} more", entries.end() - entry);
    if (!fits) break;
  }
  parts.push_back(std::move(text));
}

void list_rules(Strings& parts, const std::vector<knowledge::ProjectRule>& rules, const knowledge::Knowledge& knowledge,
                std::size_t limit) {
  add_listing(parts, "More rules. Before you work on what one is about",
              knowledge.settings.rule_tool ? how_to_call("get_rule", R"("name": NAME)") : "", rules, limit);
}

void list_snippets(Strings& parts, std::string_view what, const std::vector<knowledge::Snippet>& snippets,
                   const knowledge::Knowledge& knowledge, std::size_t limit) {
  add_listing(parts, what, knowledge.settings.snippet_tool ? how_to_call("snippets", R"("name": NAME)") : "", snippets,
              limit);
}

}  // namespace

Strings Briefing::standing(bool delegates) const {
  const std::size_t for_listing = limit / 8;
  Strings lists;
  list_snippets(lists, "Code templates. To follow one", knowledge.snippets, knowledge, for_listing);
  add_listing(lists, "Skills. When the task is of such a kind", how_to_call("get_skill", R"("name": NAME)"),
              knowledge.skills, for_listing);
  auto agents = delegates ? knowledge.agents : std::vector<knowledge::SubAgent>();
  std::erase_if(agents, [](const knowledge::SubAgent& agent) { return agent.file == knowledge::built_in_source; });
  add_listing(lists, "Sub-agents. To hand one a task", how_to_call("task_delegate", R"("agent": NAME, "prompt": TASK)"),
              agents, for_listing);
  if (knowledge.search->store().has_documents())
    lists.push_back("To search the project's documents, " + how_to_call("search_docs", R"("query": WORDS)") + ".");

  const std::size_t room = limit - std::min(limit, bytes_in(lists) + for_listing);
  auto [parts, unsaid] =
      knowledge::parts_of_rules(knowledge.standing_rules(scopes), knowledge.settings.reference_bytes, room);
  if (!parts.empty()) parts.insert(parts.begin(), "Follow the project's rules:");
  if (!knowledge.language.advice.empty()) parts.insert(parts.begin(), knowledge.language.advice);
  if (const std::string overview = knowledge.overviews(); !overview.empty() && bytes_in(parts) + overview.size() < room)
    parts.push_back(fmt::format("<overview>\n{}\n</overview>", overview));
  for (knowledge::ProjectRule rule : knowledge.rules) {
    if (rule.globs.empty() || !rule.holds_in(scopes)) continue;
    rule.description += fmt::format(" (for {})", join(rule.globs, " "));
    unsaid.push_back(std::move(rule));
  }
  list_rules(parts, unsaid, knowledge, for_listing);
  append(parts, lists);
  return parts;
}

Strings Briefing::for_files(const Strings& paths) const {
  auto [parts, unsaid] = knowledge::parts_of_rules(knowledge.rules_for_paths(scopes, paths),
                                                   knowledge.settings.reference_bytes, limit / 2);
  list_rules(parts, unsaid, knowledge, limit / 8);
  std::vector<knowledge::Snippet> templates;
  for (const auto& snippet : knowledge.snippets) {
    const Globs globs(snippet.paths);
    if (std::ranges::any_of(paths, [&](const auto& path) { return globs.match(path); })) templates.push_back(snippet);
  }
  list_snippets(parts, "Templates for such a file. To follow one", templates, knowledge, limit / 8);
  return parts;
}

Result<Strings> Briefing::for_prompt(const std::string& prompt, bool searches, const Context& context) const {
  static const Pattern path_like(R"([\w.-]*(?:/[\w.-]*\w|\w\.\w+)+)");
  Strings paths;
  for (const auto& found : path_like.find_all(prompt)) {
    const std::string path = Path(shorten(found[0], 500)).lexically_normal();
    if (paths.size() < most_named_files && !has(paths, path)) paths.push_back(path);
  }
  Strings parts = paths.empty() ? Strings() : for_files(paths);
  if (!searches || !knowledge.settings.search.enabled) return parts;
  const auto passages = knowledge.search->find({.text = prompt}, context);
  if (!passages && passages.error().fault == Fault::cancelled) return std::unexpected(passages.error());
  if (!passages) context.notice("the documents were not searched: " + passages.error().message);
  for (const auto& passage : passages.value_or(std::vector<knowledge::Passage>())) {
    // Rules have their own ways into a prompt, which mind their scope.
    if (knowledge.find_rule(passage.source) != nullptr) continue;
    const std::string text = knowledge::passages_text({passage}, limit - std::min(limit, bytes_in(parts)));
    if (!text.empty()) parts.emplace_back(trim(text));
  }
  return parts;
}

}  // namespace korun::agent
