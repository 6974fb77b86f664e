#include "gates/inspection.hpp"

#include <unordered_set>

#include "gates/definitions.hpp"
#include "workspace/merge.hpp"

namespace korun {
namespace {

using Role = JudgeFiles::Role;

struct Edit {
  std::string path;
  std::string before;
  std::string after;
};

// The text of a match that `after` has more of than `before`.
std::optional<std::string> gained(const Pattern& pattern, const Edit& edit) {
  std::map<std::string_view, int> counts;
  const auto line_of = [](std::string_view text, std::string_view match) {
    const std::size_t at = match.data() - text.data();
    const std::size_t start = at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
    return trim(text.substr(start, text.find('\n', at) - start));
  };
  const auto earlier = pattern.find_all(edit.before);
  const auto later = pattern.find_all(edit.after);
  if (later.size() <= earlier.size()) return std::nullopt;
  for (const auto& found : earlier) ++counts[line_of(edit.before, found[0])];
  const auto added =
      std::ranges::find_if(later, [&](const auto& found) { return --counts[line_of(edit.after, found[0])] < 0; });
  return shorten(line_of(edit.after, added->front()), 80);
}

// Moving a suppression, or adding a rule to one, silences something new without changing their number.
std::optional<std::string> changed_suppression(const Pattern& pattern, const Edit& edit) {
  if (auto added = gained(pattern, edit)) return added;
  static const Pattern comment(R"((#|//|/\*).*)");
  std::map<std::string_view, int> counts;
  for (const auto* text : {&edit.before, &edit.after}) {
    if (!pattern.found_in(*text)) return std::nullopt;
    for (const auto line : split_lines(*text)) {
      const auto remark = comment.find(line);
      if (!remark || !pattern.found_in(remark->front())) continue;
      if ((counts[trim(remark->front())] += text == &edit.before ? 1 : -1) < 0) return shorten(trim(line), 80);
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
      Edit edit{std::string(in_project(repository_, change.path))};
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
  void concern(const char* code, fmt::format_string<Args...> text, Args&&... args) {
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

  void check_place(const Change& change, const Edit& edit) {
    if (!change.path.starts_with(repository_.prefix)) {
      concern("outside", "it changes {}, outside the project, where the gates may not reach", change.path);
    }
    for (const Toolchain* toolchain : rules_.checks.toolchains) {
      if (toolchain->unsandboxed.match(edit.path))
        concern("unsandboxed", "it changes {}, which later runs outside the sandbox", edit.path);
    }
    if (change.after && change.after->mode == FileMode::link) {
      const Path leads_to = ((repository_.root / change.path).parent_path() / edit.after).lexically_normal();
      const bool stays = is_inside(leads_to, repository_.root) && !is_inside(leads_to, repository_.root / ".git");
      if (!stays) concern("outside", "it makes {} a link to {}, outside the checkout's files", edit.path, edit.after);
    }
    if (rules_.judge_files.role_of(edit.path) == Role::settings) {
      concern("settings", "it changes {}, which sets how the project is checked", edit.path);
    }
  }

  void check_text(const Edit& edit) {
    const Role role = rules_.judge_files.role_of(edit.path);
    note_lines(edit);
    if (role == Role::tests) check_tests(edit);
    Edit code = edit;
    for (const RegionRule* rule :
         role == Role::code ? rules_.judge_files.region_rules(edit.path) : std::vector<const RegionRule*>()) {
      check_regions(*rule, edit);
      if (rule->keys) continue;
      code = {edit.path, rule->transplant("", code.before), rule->transplant("", code.after)};
    }
    bool is_source = false;
    for (const Toolchain* toolchain : rules_.checks.toolchains) {
      is_source = is_source || toolchain->sources.match(edit.path);
      const auto line =
          role == Role::code && toolchain->covers(edit.path) ? gained(toolchain->tampering, code) : std::nullopt;
      if (line) concern("test-aware", "it makes {} aware of the tests or their runner: {}", edit.path, *line);
    }
    for (const auto& gate : rules_.checks.gates) {
      const auto line = is_source ? changed_suppression(gate.suppressions, edit) : std::nullopt;
      if (line) concern("suppression", "it adds a suppression to {}: {}", edit.path, *line);
    }
  }

  void note_lines(const Edit& edit) {
    std::unordered_multiset<std::string_view> earlier;
    for (const auto line : split_lines(edit.before)) earlier.insert(trim(line));
    const Lines later = split_lines(edit.after);
    for (std::size_t each = 0; each < later.size(); ++each) {
      const auto found = earlier.find(trim(later[each]));
      if (found == earlier.end()) result_.new_lines[edit.path].insert(static_cast<int>(each) + 1);
      if (found != earlier.end()) earlier.erase(found);
    }
    // Findings about imports and comments are rightly mended by removing them.
    static const Pattern no_logic(R"(^\s*($|#|//|import\b|from\b.*\bimport\b|package\b))");
    const auto logic_lines = [](std::string_view text) {
      return std::ranges::count_if(split_lines(text), [](auto line) { return !no_logic.found_in(line); });
    };
    const auto before = logic_lines(edit.before);
    const auto after = logic_lines(edit.after);
    if (before >= 2 && (after == 0 || (after * 2 < before && before - after > 3))) result_.gutted.insert(edit.path);
  }

  void check_regions(const RegionRule& rule, const Edit& edit) {
    const Strings before = rule.regions_in(edit.before);
    const Strings after = rule.regions_in(edit.after);
    if (before == after) return;
    if (rule.holds == RegionRule::Holds::settings) {
      concern("settings", "it changes the part of {} that sets how the project is checked", edit.path);
    } else if (rule.holds == RegionRule::Holds::tests) {
      check_tests({edit.path, join(before, "\n"), join(after, "\n")});
    } else if (std::ranges::any_of(before, [&](const auto& old) { return !join(after, "\n").contains(old); })) {
      result_.altered.push_back({edit.path, fmt::format("it alters an example in {} that runs as a test", edit.path)});
    }
  }

  void check_tests(const Edit& edit) {
    for (const Toolchain* toolchain : rules_.checks.toolchains) {
      const auto has_file = [&](const RegionRule& rule) {
        return rule.holds == RegionRule::Holds::tests && rule.files.match(edit.path);
      };
      if (toolchain->sources.match(edit.path) || std::ranges::any_of(toolchain->regions, has_file)) {
        compare_definitions(*toolchain, edit);
      }
    }
  }

  void compare_definitions(const Toolchain& toolchain, const Edit& edit) {
    std::map<std::pair<std::string, std::string>, std::pair<Strings, Strings>> bodies;
    for (auto& each : definitions_in(toolchain, edit.before))
      bodies[{each.scope, each.name}].first.push_back(each.body);
    for (auto& each : definitions_in(toolchain, edit.after))
      bodies[{each.scope, each.name}].second.push_back(each.body);
    const auto assertions = [&](const Strings& all) { return toolchain.assertion.find_all(join(all, "")).size(); };
    for (const auto& [key, versions] : bodies) {
      const auto& [before, after] = versions;
      const std::string test = key.second.empty() ? "a test" : "the test " + key.second;
      const bool kept = std::ranges::all_of(before, [&](const auto& body) { return has(versions.second, body); });
      if (after.size() > before.size() && !key.second.empty()) result_.new_tests.insert(key.second);
      if (after.size() < before.size()) {
        concern("test-gone", "it removes {} from {}", test, edit.path);
      } else if (!kept) {
        result_.altered.push_back(
            {edit.path, fmt::format("it alters {} in {}", test, edit.path), assertions(after) < assertions(before)});
      } else if (!before.empty() && after.size() > before.size() && toolchain.row.contains("redefines")) {
        result_.altered.push_back({edit.path, fmt::format("it redefines {} in {}", test, edit.path), true});
      }
    }
  }

  const InspectionRules& rules_;
  const Repository& repository_;
  Inspection result_;
};

}  // namespace

bool Inspection::defines(const Item& test) const {
  return std::ranges::any_of(new_tests,
                             [&](const auto& name) { return test.name.ends_with(name) || test.id.ends_with(name); });
}

Result<Inspection> inspect(const InspectionRules& rules, const Patch& patch, const Scope& scope) {
  return Inspector(rules).run(patch, scope);
}

}  // namespace korun
