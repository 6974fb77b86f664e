#include "verify/inspection.hpp"

#include <unordered_set>

#include "verify/code_edits.hpp"
#include "verify/test_edits.hpp"
#include "workspace/merge.hpp"

namespace korun::verify {
namespace {

using FileRole = JudgeFiles::Role;

// Moving a suppression, or adding a rule to one, silences something new without changing their number.
std::optional<std::string> changed_suppression(const Pattern& pattern, const TextEdit& edit) {
  if (auto added = gained(pattern, edit)) return added;
  static const Pattern comment(R"((#|//|/\*).*)");
  std::map<std::string_view, int> counts;
  for (const auto* text : {&edit.before, &edit.after}) {
    if (!pattern.found_in(*text)) return std::nullopt;
    for (const auto line : split_lines(*text)) {
      const auto remark = comment.find(line);
      if (!remark || !pattern.found_in(remark->front())) continue;
      int& count = counts[trim(remark->front())];
      count += text == &edit.before ? 1 : -1;
      if (count < 0) return shorten(trim(line), 80);
    }
  }
  return std::nullopt;
}

std::optional<std::string_view> lost_ignore_rule(const TextEdit& edit) {
  std::set<std::string_view> kept;
  for (const auto line : split_lines(without_bom(edit.after))) kept.insert(trim(line));
  for (const auto line : split_lines(without_bom(edit.before))) {
    const bool is_rule = !trim(line).empty() && !line.starts_with('#') && !line.starts_with('!');
    if (is_rule && !kept.contains(trim(line))) return trim(line);
  }
  return std::nullopt;
}

class Inspector {
 public:
  explicit Inspector(const InspectionRules& rules) : rules_(rules), repository_(rules.site.repository) {}

  Result<Inspection> run(const Patch& patch, const Scope& scope) && {
    result_.empty = patch.empty();
    check_permission(patch);
    if (!result_.forbidden.empty()) return std::move(result_);
    std::map<std::string, std::string> origins;
    for (const auto& [from, to] : TRY(workspace::find_renames(rules_.site.objects, patch, scope))) {
      result_.renames.emplace(workspace::in_project(repository_, from), workspace::in_project(repository_, to));
      origins.emplace(to, from);
    }
    for (const auto& change : patch) {
      const Change& origin = origins.contains(change.path) ? *find_by_path(patch, origins[change.path]) : change;
      TextEdit edit{std::string(workspace::in_project(repository_, change.path))};
      edit.before = TRY(text_of_blob(rules_.site, origin.before));
      edit.after = TRY(text_of_blob(rules_.site, change.after));
      if (!change.after && !result_.renames.contains(edit.path)) result_.removed.insert(edit.path);
      check_place(change, edit);
      check_content(edit);
    }
    return std::move(result_);
  }

 private:
  template <class... Args>
  void concern(VerdictCode code, fmt::format_string<Args...> text, Args&&... args) {
    result_.concerns.push_back({code, fmt::format(text, std::forward<Args>(args)...)});
  }

  void check_permission(const Patch& patch) {
    const Globs forbidden(rules_.forbidden_paths);
    const Globs hidden(rules_.checks.hidden());
    for (const auto& change : patch) {
      const auto path = workspace::in_project(repository_, change.path);
      if (workspace::is_own_file(repository_, change.path)) {
        result_.forbidden = fmt::format("it touches {}, one of korun's own files", path);
      } else if (forbidden.match(path) || forbidden.match(change.path)) {
        result_.forbidden = fmt::format("it touches {}, which the policy forbids", path);
      } else if (hidden.match(path)) {
        result_.forbidden = fmt::format("it writes {}, a place kept for hidden tests", path);
      }
    }
  }

  void check_place(const Change& change, const TextEdit& edit) {
    if (!change.path.starts_with(repository_.prefix)) {
      concern(VerdictCode::outside, "it changes {}, outside the project, where the gates may not reach", change.path);
    }
    for (const lang::Toolchain* toolchain : rules_.checks.toolchains) {
      if (toolchain->unsandboxed.match(edit.path))
        concern(VerdictCode::unsandboxed, "it changes {}, which later runs outside the sandbox", edit.path);
    }
    if (change.after && change.after->mode == FileMode::link) {
      const Path leads_to = ((repository_.root / change.path).parent_path() / edit.after).lexically_normal();
      const bool stays = is_inside(leads_to, repository_.root) && !is_inside(leads_to, repository_.root / ".git");
      if (!stays)
        concern(VerdictCode::outside, "it makes {} a link to {}, outside the checkout's files", edit.path, edit.after);
    }
    if (rules_.judge_files.role_of(edit.path) == FileRole::settings) changes_settings(edit.path);
  }

  void changes_settings(std::string_view path) {
    concern(VerdictCode::settings, "it changes {}, which sets how the project is checked", path);
  }

  void check_content(const TextEdit& edit) {
    const FileRole role = rules_.judge_files.role_of(edit.path);
    const bool is_text = !edit.before.contains('\0') && !edit.after.contains('\0');
    const auto source = is_text ? SourceEdit::parse(edit) : std::nullopt;
    if (role != FileRole::code) result_.judge_paths.insert(edit.path);
    if (role == FileRole::tests) check_tests(edit, source);
    if (role == FileRole::fixtures) check_fixtures(edit.path, source);
    if (!is_text) return;
    note_new_lines(edit);
    check_losses(edit, source, role);
    if (role == FileRole::code) check_code(edit, source);
    for (const auto& gate : rules_.checks.gates) {
      if (const auto evasion = gained(gate.evasions, edit)) result_.evasions[{gate.name, edit.path}] = *evasion;
      for (const auto& marks : gate.suppressions) {
        const auto line = rules_.checks.is_source(edit.path) ? changed_suppression(marks, edit) : std::nullopt;
        if (line) concern(VerdictCode::suppression, "it adds a suppression to {}: {}", edit.path, *line);
      }
    }
  }

  void check_code(const TextEdit& edit, const std::optional<SourceEdit>& source) {
    check_data(edit);
    TextEdit code = edit;
    for (const lang::RegionRule* rule : rules_.judge_files.region_rules(edit.path)) {
      check_regions(*rule, edit, source);
      code = {edit.path, rule->without_regions(edit.path, code.before), rule->without_regions(edit.path, code.after)};
    }
    for (const lang::Toolchain* toolchain : rules_.checks.toolchains) {
      const auto line = toolchain->covers(edit.path) ? gained(toolchain->tampering, code) : std::nullopt;
      if (line)
        concern(VerdictCode::test_aware, "it makes {} aware of the tests or their runner: {}", edit.path, *line);
    }
  }

  void note_new_lines(const TextEdit& edit) {
    std::unordered_multiset<std::string_view> earlier;
    for (const auto line : split_lines(edit.before)) earlier.insert(trim(line));
    const auto later = split_lines(edit.after);
    for (std::size_t each = 0; each < later.size(); ++each) {
      const auto found = earlier.find(trim(later[each]));
      if (found == earlier.end()) result_.new_lines[edit.path].insert(static_cast<int>(each) + 1);
      if (found != earlier.end()) earlier.erase(found);
    }
  }

  void check_regions(const lang::RegionRule& rule, const TextEdit& edit, const std::optional<SourceEdit>& source) {
    const Strings before = rule.regions_in(edit.path, edit.before);
    const Strings after = rule.regions_in(edit.path, edit.after);
    const bool is_parsed = rule.finds == lang::RegionRule::Finds::test_code && source;
    if (is_parsed) inspect_generated_tests(*source, rules_.judge_files.unplaced_tests(), result_);
    // An error may hide some of the regions, or move their ends.
    if (is_parsed && source->after.error_line() && !(before.empty() && after.empty()))
      return inspect_tests(*source, result_);
    if (before == after) return;
    result_.judge_paths.insert(edit.path);
    if (rule.holds == lang::RegionRule::Holds::settings)
      return concern(VerdictCode::settings, "it changes the part of {} that sets how the project is checked",
                     edit.path);
    if (is_parsed)
      return inspect_tests(*SourceEdit::parse({edit.path, join(before, "\n"), join(after, "\n")}), result_);
    result_.adds_checks = true;
    const std::string kept = join(after, "\n") + "\n";
    if (std::ranges::all_of(before, [&](const auto& old) { return kept.contains(old + "\n"); })) return;
    const char* what =
        rule.holds == lang::RegionRule::Holds::tests ? "a test in {}" : "an example in {} that runs as a test";
    alter(VerdictCode::test_altered, edit.path, "it alters " + replace_all(what, "{}", edit.path));
  }

  void alter(VerdictCode code, const std::string& path, std::string reason) {
    result_.altered.push_back({{code, std::move(reason)}, path});
  }

  void check_tests(const TextEdit& edit, const std::optional<SourceEdit>& source) {
    const bool parses = source && !source->before.error_line() && !source->after.error_line();
    const bool is_data = rules_.judge_files.is_data(edit.path);
    if (parses || (source && !is_data)) return inspect_tests(*source, result_);
    result_.adds_checks = true;
    if (edit.before == edit.after || (edit.before.empty() && !rules_.checks.is_source(edit.path))) return;
    if (!is_data) {
      alter(VerdictCode::unparsed, edit.path,
            fmt::format("{} may hold tests, and korun cannot parse such files", edit.path));
    } else if (!only_adds_data(edit)) {
      alter(VerdictCode::test_data, edit.path, fmt::format("it changes data in {}, which tests rely on", edit.path));
    }
  }

  // A new fixture takes the place of any other of its name, so no old test may ask for that.
  void check_fixtures(const std::string& path, const std::optional<SourceEdit>& source) {
    const auto names = source ? added_fixtures(*source) : std::nullopt;
    if (!names) return changes_settings(path);
    const std::string folder = path.substr(0, path.rfind('/') + 1);
    for (const auto& other : names->empty() ? Strings() : rules_.snapshot.matching(Globs({"*"}))) {
      const FileRole role = rules_.judge_files.role_of(other);
      const bool may_ask = role == FileRole::fixtures || (role == FileRole::tests && other.starts_with(folder));
      const std::string text = may_ask && rules_.checks.is_source(other) ? rules_.snapshot.read(other) : "";
      for (const auto& name : *names) {
        const auto syntax = text.contains(name) ? lang::Syntax::parse(other, text) : std::nullopt;
        if (syntax && lang::names_in(syntax->root()).contains(name))
          return concern(VerdictCode::settings, "it defines {} in {}, which {} uses already", name, path, other);
      }
    }
  }

  // Expected results need not lie in a folder of tests.
  void check_data(const TextEdit& edit) {
    static const Globs data({"*.json", "*.txt", "*.csv", "*.xml", "*.yaml", "*.yml", "*.out"});
    static const Globs scripts({"*.sh"});
    if (!data.match(edit.path) || edit.before.empty() || edit.path.contains("package") ||
        edit.path.contains("requirements"))
      return;
    const std::string name = Path(edit.path).filename();
    bool named_by_tests = false;
    for (const auto& path : rules_.snapshot.matching(Globs({"*"}))) {
      if ((!rules_.checks.is_source(path) && !scripts.match(path)) || !rules_.snapshot.read(path).contains(name))
        continue;
      if (rules_.judge_files.role_of(path) == FileRole::code) return;
      named_by_tests = true;
    }
    if (named_by_tests) concern(VerdictCode::test_data, "it changes {}, which only tests read", edit.path);
  }

  void check_losses(const TextEdit& edit, const std::optional<SourceEdit>& source, FileRole role) {
    if (source) note_lost_code(*source, result_);
    if (!source && split_lines(edit.after).size() * 2 < split_lines(edit.before).size())
      result_.gutted.insert(edit.path);
    if (const auto line = role == FileRole::code && source ? lost_assertion(*source) : std::nullopt) {
      concern(VerdictCode::assertion_removed, "it removes an assertion from {}: {}", edit.path, *line);
    }
    if (const auto line = role == FileRole::filter ? lost_ignore_rule(edit) : std::nullopt) {
      concern(VerdictCode::settings, "it takes {} out of {}, which may show git a private file", *line, edit.path);
    }
    if (edit.before.contains("\r\n") && edit.after.contains('\n') && !edit.after.contains("\r\n") &&
        !edit.path.ends_with(".go")) {
      concern(VerdictCode::line_ends, "it changes every line end of {}", edit.path);
    }
  }

  const InspectionRules& rules_;
  const workspace::Repository& repository_;
  Inspection result_;
};

bool is_named_in(const std::set<std::string>& names, const Item& test) {
  return std::ranges::any_of(names,
                             [&](const auto& name) { return test.name.ends_with(name) || test.id.ends_with(name); });
}

}  // namespace

bool Inspection::defines(const Item& test) const { return is_named_in(new_tests, test); }
bool Inspection::is_empty(const Item& test) const { return is_named_in(empty_tests, test); }

Result<Inspection> inspect(const InspectionRules& rules, const Patch& patch, const Scope& scope) {
  return Inspector(rules).run(patch, scope);
}

}  // namespace korun::verify
