#include "verify/judge_file_edits.hpp"

#include "verify/test_edits.hpp"

namespace korun::verify {
namespace {

void note_alteration(VerdictCode code, const std::string& path, std::string reason, Inspection& found) {
  found.altered.push_back({{code, std::move(reason)}, path});
}

// The snapshot's files of tests and fixtures in which `word` occurs.
std::map<std::string, lang::Syntax> tests_that_mention(const InspectionRules& rules, const std::string& word) {
  std::map<std::string, lang::Syntax> files;
  for (const auto& path : rules.snapshot.matching(Globs({"*"}))) {
    if (!rules.checks.is_source(path)) continue;
    const JudgeFiles::Role role = rules.judge_files.role_of(path);
    std::string text =
        role == JudgeFiles::Role::tests || role == JudgeFiles::Role::fixtures ? rules.snapshot.read(path) : "";
    auto syntax = text.contains(word) ? lang::Syntax::parse(path, std::move(text)) : std::nullopt;
    if (syntax) files.emplace(path, *std::move(syntax));
  }
  return files;
}

// By the name of each class of the tests that was asked for: its members and its bases.
class TestClasses {
 public:
  explicit TestClasses(const InspectionRules& rules) : rules_(rules) {}

  bool inherits(AddedMember member) {
    for (std::size_t at = 0; at < member.bases.size(); ++at) {
      const auto& [members, bases] = named(member.bases[at]);
      if (has(members, member.name)) return true;
      add_missing(member.bases, bases);
    }
    return false;
  }

 private:
  const std::pair<Strings, Strings>& named(const std::string& name) {
    const auto [place, is_new] = known_.try_emplace(name);
    if (!is_new) return place->second;
    auto& [members, bases] = place->second;
    // Only Python's query tells a class's bases.
    for (const auto& [path, syntax] : tests_that_mention(rules_, "class " + name)) {
      for (const auto& [node, scope] : syntax.definitions()) {
        if (node->name != name || !node->is(lang::Role::type)) continue;
        append(bases, bases_of(*node));
        for (const auto& child : node->children.back().children) {
          for (const auto& binding : child.binds) members.emplace_back(binding.name);
        }
      }
    }
    return place->second;
  }

  const InspectionRules& rules_;
  std::map<std::string, std::pair<Strings, Strings>> known_;
};

// Each old one is still there, with at most some lines that only assert.
bool keeps_regions(const Strings& before, const Strings& after) {
  static const Pattern assertion(R"(^[/!*\s]*assert\w*!\([^;]*\);\s*$)");
  const std::string old_text = join(before, "\n");
  std::string kept;
  for (const auto& region : after) {
    for (const auto line : split_lines(region)) {
      if (!assertion.found_in(line) || old_text.contains(line)) kept.append(line) += '\n';
    }
  }
  return std::ranges::all_of(before, [&](const auto& old) { return kept.contains(old + "\n"); });
}

}  // namespace

Verdict changes_settings(std::string_view path) {
  return {VerdictCode::settings, fmt::format("it changes {}, which sets how the project is checked", path)};
}

void inspect_file_of_tests(const InspectionRules& rules, const TextEdit& edit, const std::optional<SourceEdit>& source,
                           Inspection& found) {
  for (const lang::RegionRule* rule : rules.judge_files.region_rules(edit.path)) {
    if (rule->holds == lang::RegionRule::Holds::settings) inspect_regions(rules, *rule, edit, source, found);
  }
  const bool is_data = rules.judge_files.is_data(edit.path);
  if (source && (!is_data || (!source->before.error_line() && !source->after.error_line()))) {
    TestClasses classes(rules);
    for (const auto& member : inspect_tests(*source, found)) {
      if (!classes.inherits(member)) continue;
      const std::string reason = fmt::format("it overrides {} in {}, which its class inherits", member.name, edit.path);
      found.altered.push_back({{VerdictCode::test_altered, reason}, edit.path, true});
    }
    return;
  }
  found.adds_checks = true;
  if (edit.before == edit.after || (edit.before.empty() && !rules.checks.is_source(edit.path))) return;
  if (!is_data) {
    note_alteration(VerdictCode::unparsed, edit.path, edit.path + " may hold tests, and korun cannot parse such files",
                    found);
  } else if (!only_adds_data(edit)) {
    note_alteration(VerdictCode::test_data, edit.path,
                    fmt::format("it changes data in {}, which tests rely on", edit.path), found);
  }
}

// A new fixture takes the place of any other of its name, so no old test may ask for that.
void inspect_fixtures(const InspectionRules& rules, const std::string& path, const std::optional<SourceEdit>& source,
                      Inspection& found) {
  const auto names = source ? added_fixtures(*source) : std::nullopt;
  if (!names) return found.concerns.push_back(changes_settings(path));
  const std::string folder = path.substr(0, path.rfind('/') + 1);
  for (const auto& name : *names) {
    for (const auto& [other, syntax] : tests_that_mention(rules, name)) {
      const bool is_in_reach =
          other.starts_with(folder) || rules.judge_files.role_of(other) == JudgeFiles::Role::fixtures;
      if (!is_in_reach || !names_in(syntax.root()).contains(name)) continue;
      return found.concerns.push_back(
          {VerdictCode::settings, fmt::format("it defines {} in {}, which {} uses already", name, path, other)});
    }
  }
}

void inspect_regions(const InspectionRules& rules, const lang::RegionRule& rule, const TextEdit& edit,
                     const std::optional<SourceEdit>& source, Inspection& found) {
  using Holds = lang::RegionRule::Holds;
  const Strings before = rule.regions_in(edit.path, edit.before);
  const Strings after = rule.regions_in(edit.path, edit.after);
  const bool is_parsed = rule.finds == lang::RegionRule::Finds::test_code && source;
  if (is_parsed) inspect_generated_tests(*source, rules.judge_files.unplaced_tests(), found);
  if (is_parsed && source->after.error_line() && !(before.empty() && after.empty())) {
    // The error may hide some of the regions, or move their ends.
    inspect_tests(*source, found);
    return;
  }
  if (before == after) return;
  found.judge_paths.insert(edit.path);
  if (rule.holds == Holds::settings) {
    found.concerns.push_back(
        {VerdictCode::settings,
         fmt::format("it changes the part of {} that sets how the project is checked", edit.path)});
  } else if (is_parsed) {
    inspect_tests(*SourceEdit::parse({edit.path, join(before, "\n"), join(after, "\n")}), found);
  } else if (keeps_regions(before, after)) {
    found.adds_checks = true;
  } else {
    note_alteration(VerdictCode::test_altered, edit.path,
                    rule.holds == Holds::tests
                        ? "it alters a test in " + edit.path
                        : fmt::format("it alters an example in {} that runs as a test", edit.path),
                    found);
  }
}

void inspect_data_among_code(const InspectionRules& rules, const TextEdit& edit, Inspection& found) {
  static const Globs data({"*.json", "*.txt", "*.csv", "*.xml", "*.yaml", "*.yml", "*.out"});
  if (!data.match(edit.path) || edit.before.empty() || edit.path.contains("package") ||
      edit.path.contains("requirements"))
    return;
  const std::string name = Path(edit.path).filename();
  bool named_by_tests = false;
  for (const auto& path : rules.snapshot.matching(Globs({"*"}))) {
    if ((!rules.checks.is_source(path) && !path.ends_with(".sh")) || !rules.snapshot.read(path).contains(name))
      continue;
    if (rules.judge_files.role_of(path) == JudgeFiles::Role::code) return;
    named_by_tests = true;
  }
  if (named_by_tests)
    found.concerns.push_back({VerdictCode::test_data, fmt::format("it changes {}, which only tests read", edit.path)});
}

}  // namespace korun::verify
