#include "agent/knowledge/knowledge.hpp"

#include "agent/knowledge/references.hpp"

namespace korun::knowledge {
namespace {

constexpr std::size_t most_reported_problems = 10;

std::string tagged_part(std::string_view tag, std::string_view source, std::string_view text, std::size_t limit) {
  const std::string_view rest = text.size() > limit ? "\n[The file goes on.]" : "";
  return fmt::format("<{0} from=\"{1}\">\n{2}{3}\n</{0}>", tag, source, shorten(text, limit), rest);
}

}  // namespace

void Knowledge::report_problems(const Context& context) const {
  for (std::size_t at = 0; at < std::min(problems.size(), most_reported_problems); ++at) context.notice(problems[at]);
  if (problems.size() > most_reported_problems)
    context.notice(fmt::format("`korun knowledge` lists all {} problems", problems.size()));
}

std::vector<ProjectRule> Knowledge::standing_rules(const RuleScopes& scopes) const {
  std::vector<ProjectRule> chosen;
  std::ranges::copy_if(rules, std::back_inserter(chosen),
                       [&](const ProjectRule& rule) { return rule.globs.empty() && rule.holds_in(scopes); });
  return chosen;
}

std::vector<ProjectRule> Knowledge::rules_for_paths(const RuleScopes& scopes, const Strings& paths) const {
  std::set<std::string> folders;
  for (const auto& path : paths) {
    if (path.starts_with('/')) continue;
    for (auto end = path.find('/'); end != std::string::npos; end = path.find('/', end + 1))
      folders.insert(path.substr(0, end + 1));
  }
  std::vector<ProjectRule> chosen;
  for (const auto& folder : folders) {
    const std::string path = folder + "AGENTS.md";
    // An installed package does not instruct the agent.
    if (folder.contains("node_modules/") || folder.contains("site-packages/") || folder.starts_with("vendor/"))
      continue;
    const auto file = files.has_path(path) ? files.read(path) : fail("none");
    if (!file) continue;
    Strings unreported;
    resolve_references(chosen.emplace_back(instructions_in(*file)), files, unreported);
  }
  for (const auto& rule : rules) {
    if (rule.globs.empty() || !rule.holds_in(scopes)) continue;
    const Globs globs(rule.globs);
    if (std::ranges::any_of(paths, [&](const auto& path) { return globs.match(path); })) chosen.push_back(rule);
  }
  return chosen;
}

std::string Knowledge::rules_text(const RuleScopes& scopes, const Strings& paths, std::size_t limit) const {
  auto chosen = standing_rules(scopes);
  append(chosen, rules_for_paths(scopes, paths));
  std::ranges::stable_sort(chosen, {}, &ProjectRule::priority);
  return join(parts_of_rules(chosen, settings.reference_bytes, limit).parts, "\n");
}

std::string Knowledge::overviews() const {
  Strings texts;
  for (const auto& snippet : snippets) {
    if (snippet.is_overview()) texts.push_back(snippet.body);
  }
  return join(texts, "\n\n");
}

Result<Document> Knowledge::read_skill_file(const Skill& skill, const std::string& path) const {
  const Path folder = Path(skill.file).parent_path();
  if (folder.is_relative()) return files.read((folder / Path(path).relative_path()).lexically_normal());
  return TRY(KnowledgeFiles::open(folder, config::PathRules({}, settings.tools), files.secrets())).read(path);
}

RuleParts parts_of_rules(const std::vector<ProjectRule>& rules, std::size_t reference_bytes, std::size_t limit) {
  RuleParts made;
  std::size_t room = limit;
  const auto add = [&](std::string part) {
    if (part.size() >= room) return false;
    room -= part.size() + 1;
    made.parts.push_back(std::move(part));
    return true;
  };
  std::vector<const Document*> references;
  for (const auto& rule : rules) {
    if (rule.body.empty()) continue;
    // The start of a long AGENTS.md is worth more than its name, and the rules after it need room too.
    const std::size_t most = rule.priority == ProjectRule::Priority::first ? room * 2 / 3 : std::string::npos;
    if (!add(tagged_part("rule", rule.file, rule.body, most))) {
      made.left_out.push_back(rule);
      continue;
    }
    for (const auto& each : rule.references) references.push_back(&each);
  }
  std::set<std::string> seen;
  for (const auto& rule : rules) seen.insert(rule.file);
  for (const Document* each : references) {
    if (seen.insert(each->source).second)
      add(tagged_part("file", each->source, trim(each->text), reference_bytes == 0 ? limit : reference_bytes));
  }
  return made;
}

}  // namespace korun::knowledge
