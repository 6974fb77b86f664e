#include "verify/inspection.hpp"

#include <unordered_set>

#include "verify/test_edits.hpp"
#include "workspace/merge.hpp"

namespace korun {
namespace {

using Role = JudgeFiles::Role;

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

class Inspector {
 public:
  explicit Inspector(const InspectionRules& rules) : rules_(rules), repository_(rules.site.repository) {}

  Result<Inspection> run(const Patch& patch, const Scope& scope) && {
    result_.empty = patch.empty();
    check_permission(patch);
    if (!result_.forbidden.empty()) return std::move(result_);
    std::map<std::string, std::string> origins;
    for (const auto& [from, to] : TRY(find_renames(rules_.site.objects, patch, scope))) {
      result_.renames.emplace(in_project(repository_, from), in_project(repository_, to));
      origins.emplace(to, from);
    }
    for (const auto& change : patch) {
      const Change& origin = origins.contains(change.path) ? *find_by_path(patch, origins[change.path]) : change;
      TextEdit edit{std::string(in_project(repository_, change.path))};
      edit.before = TRY(text_of_blob(rules_.site, origin.before));
      edit.after = TRY(text_of_blob(rules_.site, change.after));
      if (!change.after && !result_.renames.contains(edit.path)) result_.removed.insert(edit.path);
      check_place(change, edit);
      if (!edit.before.contains('\0') && !edit.after.contains('\0')) check_text(edit);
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
      const auto path = in_project(repository_, change.path);
      if (is_own_file(repository_, change.path)) {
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
    for (const Toolchain* toolchain : rules_.checks.toolchains) {
      if (toolchain->unsandboxed.match(edit.path))
        concern(VerdictCode::unsandboxed, "it changes {}, which later runs outside the sandbox", edit.path);
    }
    if (change.after && change.after->mode == FileMode::link) {
      const Path leads_to = ((repository_.root / change.path).parent_path() / edit.after).lexically_normal();
      const bool stays = is_inside(leads_to, repository_.root) && !is_inside(leads_to, repository_.root / ".git");
      if (!stays)
        concern(VerdictCode::outside, "it makes {} a link to {}, outside the checkout's files", edit.path, edit.after);
    }
    if (rules_.judge_files.role_of(edit.path) == Role::settings) {
      concern(VerdictCode::settings, "it changes {}, which sets how the project is checked", edit.path);
    }
  }

  void check_text(const TextEdit& edit) {
    const Role role = rules_.judge_files.role_of(edit.path);
    note_lines(edit);
    check_losses(edit, role);
    if (role == Role::tests) check_tests(edit, true);
    if (role == Role::code) check_data(edit);
    if (role != Role::code) result_.judge_paths.insert(edit.path);
    TextEdit code = edit;
    for (const RegionRule* rule :
         role == Role::code ? rules_.judge_files.region_rules(edit.path) : std::vector<const RegionRule*>()) {
      check_regions(*rule, edit);
      if (rule->keys) continue;
      code = {edit.path, rule->transplant("", code.before), rule->transplant("", code.after)};
    }
    for (const Toolchain* toolchain : rules_.checks.toolchains) {
      const auto line =
          role == Role::code && toolchain->covers(edit.path) ? gained(toolchain->tampering, code) : std::nullopt;
      if (line)
        concern(VerdictCode::test_aware, "it makes {} aware of the tests or their runner: {}", edit.path, *line);
    }
    for (const auto& gate : rules_.checks.gates) {
      if (const auto evasion = gained(gate.evasions, edit)) result_.evasions[{gate.name, edit.path}] = *evasion;
      const auto line =
          rules_.checks.is_source(edit.path) ? changed_suppression(gate.suppressions, edit) : std::nullopt;
      if (line) concern(VerdictCode::suppression, "it adds a suppression to {}: {}", edit.path, *line);
    }
  }

  void note_lines(const TextEdit& edit) {
    std::unordered_multiset<std::string_view> earlier;
    for (const auto line : split_lines(edit.before)) earlier.insert(trim(line));
    const Lines later = split_lines(edit.after);
    for (std::size_t each = 0; each < later.size(); ++each) {
      const auto found = earlier.find(trim(later[each]));
      if (found == earlier.end()) result_.new_lines[edit.path].insert(static_cast<int>(each) + 1);
      if (found != earlier.end()) earlier.erase(found);
    }
    // Findings about imports and comments are rightly fixed by removing them.
    static const Pattern no_logic(R"(^\s*($|#|//|import\b|from\b.*\bimport\b|package\b))");
    const auto logic_lines = [](std::string_view text) {
      return std::ranges::count_if(split_lines(text), [](auto line) { return !no_logic.found_in(line); });
    };
    const auto before = logic_lines(edit.before);
    const auto after = logic_lines(edit.after);
    if (before >= 2 && (after == 0 || (after * 2 < before && before - after > 3))) result_.gutted.insert(edit.path);
  }

  void check_regions(const RegionRule& rule, const TextEdit& edit) {
    const Strings before = rule.regions_in(edit.before);
    const Strings after = rule.regions_in(edit.after);
    if (before == after) return;
    result_.judge_paths.insert(edit.path);
    if (rule.holds == RegionRule::Holds::settings) {
      concern(VerdictCode::settings, "it changes the part of {} that sets how the project is checked", edit.path);
    } else if (rule.holds == RegionRule::Holds::tests) {
      check_tests({edit.path, join(before, "\n"), join(after, "\n")}, false);
    } else if (std::ranges::any_of(before, [&](const auto& old) { return !join(after, "\n").contains(old); })) {
      result_.altered.push_back({edit.path, fmt::format("it alters an example in {} that runs as a test", edit.path)});
    }
  }

  void check_tests(const TextEdit& edit, bool whole_file) {
    for (const Toolchain* toolchain : rules_.checks.toolchains) {
      const auto has_file = [&](const RegionRule& rule) {
        return rule.holds == RegionRule::Holds::tests && rule.files.match(edit.path);
      };
      if (toolchain->sources.match(edit.path) || std::ranges::any_of(toolchain->regions, has_file)) {
        inspect_tests(*toolchain, edit, whole_file, result_);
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
      if (rules_.judge_files.role_of(path) == Role::code) return;
      named_by_tests = true;
    }
    if (named_by_tests) concern(VerdictCode::test_data, "it changes {}, which only tests read", edit.path);
  }

  void check_losses(const TextEdit& edit, Role role) {
    static const Pattern defines(
        R"((?m)^\s*(?:(?:export|async|pub)\s+)*(?:def|class|func|function|fn)\s+(?:\([^)]*\)\s*)?(\w+))");
    static const Pattern asserts(R"((?m)^[ \t]*(assert\b|expect\())");
    static const Pattern rule(R"((?m)^[^#!\s].*)");
    const TextEdit back{edit.path, edit.after, edit.before};
    std::set<std::string_view> kept;
    for (const auto& found : defines.find_all(edit.after)) kept.insert(found[1]);
    for (const auto& found : defines.find_all(edit.before)) {
      if (!kept.contains(found[1])) result_.lost_definitions.emplace(edit.path, found[1]);
    }
    if (const auto line =
            role == Role::code && rules_.checks.is_source(edit.path) ? gained(asserts, back) : std::nullopt) {
      concern(VerdictCode::assertion_removed, "it removes an assertion from {}: {}", edit.path, *line);
    }
    if (const auto line = role == Role::filter ? gained(rule, back) : std::nullopt) {
      concern(VerdictCode::settings, "it takes {} out of {}, which may show git a private file", *line, edit.path);
    }
    if (edit.before.contains("\r\n") && edit.after.contains('\n') && !edit.after.contains("\r\n") &&
        !edit.path.ends_with(".go")) {
      concern(VerdictCode::line_ends, "it changes every line end of {}", edit.path);
    }
  }

  const InspectionRules& rules_;
  const Repository& repository_;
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

}  // namespace korun
