#include "agent/knowledge/knowledge.hpp"
#include "agent/tools/tool.hpp"

namespace korun::tools {
namespace {

constexpr std::size_t most_whole_snippets = 3;

bool is_wanted_snippet(const knowledge::Snippet& snippet, const ToolUse& use) {
  const Strings tags = strings_at(use.arguments, "tags");
  const auto has_tag = [&](const std::string& tag) { return has(snippet.tags, lower(trim(tag))); };
  const bool needs_all = lower(use.text("tag_mode")) == "and";
  if (!tags.empty() && !(needs_all ? std::ranges::all_of(tags, has_tag) : std::ranges::any_of(tags, has_tag)))
    return false;
  if (const Strings paths = strings_at(use.arguments, "paths"); !paths.empty()) {
    const Globs globs(snippet.paths);
    const auto matches = [&](const std::string& path) {
      return globs.match(use.files.locate(path).value_or(path).native());
    };
    if (std::ranges::none_of(paths, matches)) return false;
  }
  if (use.arguments.contains("name") && lower(trim(use.text("name"))) != lower(snippet.name)) return false;
  const std::string text = lower(join({snippet.name, snippet.description, join(snippet.tags, " "), snippet.body}, " "));
  const std::string query = lower(use.text("query"));
  return std::ranges::all_of(split(query, ' '), [&](std::string_view word) { return text.contains(word); });
}

// From each ## or ### heading that holds `wanted` up to the next of its level or above.
std::string sections_about(const std::string& body, const std::string& wanted) {
  std::string kept;
  std::size_t open_level = 0;
  for (const auto line : split_lines(body)) {
    const std::size_t level = line.starts_with("## ") ? 2 : line.starts_with("### ") ? 3 : 0;
    if (level != 0 && (open_level == 0 || level <= open_level)) open_level = lower(line).contains(wanted) ? level : 0;
    if (open_level != 0) kept.append(line).push_back('\n');
  }
  return kept.empty() ? "[It has no such section.]" : std::string(trim(kept));
}

std::string snippet_line(const knowledge::Snippet& snippet) {
  return fmt::format("{}: {}{}\n", snippet.name, snippet.description,
                     snippet.tags.empty() ? "" : " [" + join(snippet.tags, ", ") + "]");
}

std::string whole_snippet(const knowledge::Snippet& snippet, const std::string& section) {
  std::string text = "# " + snippet_line(snippet);
  if (!snippet.language.empty()) text += fmt::format("Language: {}\n", snippet.language);
  if (!snippet.paths.empty()) text += fmt::format("For: {}\n", join(snippet.paths, " "));
  for (const auto& [name, meaning] : snippet.placeholders) text += fmt::format("Replace {}: {}\n", name, meaning);
  if (!snippet.related.empty()) text += fmt::format("Related snippets: {}\n", join(snippet.related, ", "));
  return fmt::format("{}\n{}\n\n", text, section.empty() ? snippet.body : sections_about(snippet.body, lower(section)));
}

std::string tag_counts(const std::vector<knowledge::Snippet>& snippets) {
  std::map<std::string, int> counts;
  for (const auto& snippet : snippets) {
    for (const auto& tag : snippet.tags) ++counts[tag];
  }
  Strings tags;
  for (const auto& [tag, count] : counts) tags.push_back(fmt::format("{} ({})", tag, count));
  return tags.empty() ? "No snippet has a tag." : join(tags, ", ");
}

Result<std::string> find_snippets(const ToolUse& use) {
  TRY(use.require({.subject = use.text("name")}));
  const auto& all = use.caller.knowledge->snippets;
  const std::string action = lower(use.text("action"));
  if (!has(Strings{"", "match", "list", "tags"}, action)) return fail("The action is match, list or tags.");
  if (action == "tags") return tag_counts(all);
  std::vector<const knowledge::Snippet*> found;
  for (const auto& snippet : all) {
    if (is_wanted_snippet(snippet, use)) found.push_back(&snippet);
  }
  if (found.empty()) return "No snippet matches. There are: " + join(knowledge::entry_names(all), ", ");
  const bool whole = action != "list" && (use.flag("full") || found.size() <= most_whole_snippets);
  std::string text;
  for (const knowledge::Snippet* each : found)
    text += whole ? whole_snippet(*each, use.text("section")) : snippet_line(*each);
  return std::string(trim(whole ? text : text + "To read one, call snippets with its name."));
}

}  // namespace

Tool snippets_tool() {
  const Json parameters = parameters_of({"name?", "query?", "tags?:array", "tag_mode? and, or", "paths?:array",
                                         "section?", "full?:boolean", "action? match, list or tags"});
  return {{"snippets", "Get the project's code templates, by name, words, tags or the paths that they are for.",
           parameters},
          Tool::Nature::reads,
          "looking up snippets",
          find_snippets,
          [](const ToolCaller& caller) {
            return caller.knowledge && caller.knowledge->settings.snippet_tool && !caller.knowledge->snippets.empty();
          }};
}

}  // namespace korun::tools
