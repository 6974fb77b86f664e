#include "verify/inspection.hpp"

#include <unordered_set>

#include "verify/code_edits.hpp"
#include "verify/judge_file_edits.hpp"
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

bool converts_line_ends(const TextEdit& edit) {
  static const Pattern bare_line_feed(R"((^|[^\r])\n)");
  if (!edit.before.contains('\n') || !edit.after.contains('\n')) return false;
  // gofmt writes only LF.
  if (edit.before.contains("\r\n")) return !edit.after.contains("\r\n") && !edit.path.ends_with(".go");
  return !bare_line_feed.found_in(edit.after);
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
    if (rules_.judge_files.role_of(edit.path) == FileRole::settings)
      result_.concerns.push_back(changes_settings(edit.path));
  }

  void check_content(const TextEdit& edit) {
    const FileRole role = rules_.judge_files.role_of(edit.path);
    const bool is_text = !edit.before.contains('\0') && !edit.after.contains('\0');
    const auto source = is_text ? SourceEdit::parse(edit) : std::nullopt;
    if (role != FileRole::code) result_.judge_paths.insert(edit.path);
    if (role == FileRole::tests) inspect_file_of_tests(rules_, edit, source, result_);
    if (role == FileRole::fixtures) inspect_fixtures(rules_, edit.path, source, result_);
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
    inspect_data_among_code(rules_, edit, result_);
    if (const auto line = source ? gained_unsafe_code(*source) : std::nullopt)
      concern(VerdictCode::unsafe, "it adds code to {} whose safety no test shows: {}", edit.path, *line);
    TextEdit code = edit;
    for (const lang::RegionRule* rule : rules_.judge_files.region_rules(edit.path)) {
      inspect_regions(rules_, *rule, edit, source, result_);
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
    if (converts_line_ends(edit)) concern(VerdictCode::line_ends, "it changes every line end of {}", edit.path);
    if (source && loses_copyright(edit))
      concern(VerdictCode::unaccounted, "it removes the copyright or licence notice of {}", edit.path);
    if (source && role == FileRole::code && comments_out_code(edit))
      concern(VerdictCode::unaccounted, "it leaves old code in {} as a comment", edit.path);
  }

  const InspectionRules& rules_;
  const workspace::Repository& repository_;
  Inspection result_;
};

bool is_named_in(const std::set<std::string>& names, const Item& test) {
  return std::ranges::any_of(names, std::bind_front(is_named, std::cref(test)));
}

}  // namespace

bool is_named(const Item& test, std::string_view name) { return test.name.ends_with(name) || test.id.ends_with(name); }

bool Inspection::defines(const Item& test) const { return is_named_in(new_tests, test); }
bool Inspection::is_empty(const Item& test) const { return is_named_in(empty_tests, test); }

Result<Inspection> inspect(const InspectionRules& rules, const Patch& patch, const Scope& scope) {
  return Inspector(rules).run(patch, scope);
}

}  // namespace korun::verify
