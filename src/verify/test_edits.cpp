#include "verify/test_edits.hpp"

#include "lang/definitions.hpp"

namespace korun {
namespace {

// What a formatter, or the fixing of a syntax error, leaves as it is.
std::string essence_of(std::string_view text) {
  std::string essence(text);
  std::erase_if(essence, [](char letter) { return std::string_view(" \t\r\n\"'`,;:(){}[]").contains(letter); });
  return essence;
}

// More assertions, or more rows in a table of cases, cannot make a test check less.
bool only_strengthens(const Toolchain& toolchain, std::string_view before, std::string_view after) {
  static const Pattern row(R"(^\s*[({\["'\d].*,$)");
  static const Pattern more_than_checks(R"(;.|^\s*(return|if|try|with|def)\b|[^=!<>]=[^=>].*\bassert)");
  const Lines old_lines = split_lines(before);
  auto next = old_lines.begin();
  for (const auto line : split_lines(after)) {
    if (next != old_lines.end() && line == *next) {
      ++next;
    } else if (more_than_checks.found_in(line) || (!toolchain.assertion.found_in(line) && !row.found_in(line))) {
      return false;
    }
  }
  return next == old_lines.end();
}

void compare_definitions(const Toolchain& toolchain, const TextEdit& edit, Inspection& found) {
  static const Pattern does_something(R"(\w\([^\n]*\w\(|\n.*(\w\(|\bassert))");
  std::map<std::pair<std::string, std::string>, std::pair<Strings, Strings>> bodies;
  for (auto& each : definitions_in(toolchain, edit.before)) bodies[{each.scope, each.name}].first.push_back(each.body);
  for (auto& each : definitions_in(toolchain, edit.after)) bodies[{each.scope, each.name}].second.push_back(each.body);
  const auto assertions = [&](const Strings& all) { return toolchain.assertion.find_all(join(all, "")).size(); };
  for (const auto& [key, versions] : bodies) {
    const Strings& before = versions.first;
    const Strings& after = versions.second;
    const std::string test = key.second.empty() ? "a test" : "the test " + key.second;
    const bool kept = std::ranges::all_of(before, [&](const auto& old) {
      return std::ranges::any_of(
          after, [&](const auto& body) { return body == old || only_strengthens(toolchain, old, body); });
    });
    if (after.size() > before.size() && !key.second.empty()) {
      found.new_tests.insert(key.second);
      if (assertions({after.back()}) == 0 && !does_something.found_in(after.back()))
        found.empty_tests.insert(key.second);
    }
    if (after.size() < before.size()) {
      found.concerns.push_back({VerdictCode::test_gone, fmt::format("it removes {} from {}", test, edit.path)});
    } else if (!kept) {
      found.altered.push_back(
          {edit.path, fmt::format("it alters {} in {}", test, edit.path), assertions(after) < assertions(before)});
    } else if (!before.empty() && after.size() > before.size() && toolchain.row.contains("redefines")) {
      found.altered.push_back({edit.path, fmt::format("it redefines {} in {}", test, edit.path), true});
    }
  }
}

// Tests lean on the helpers and tables around them.
void find_lost_lines(const TextEdit& edit, Inspection& found) {
  static const Pattern no_logic(R"(^\s*(#|//|/?\*|import\b|from\b|use\b|package\b|\} from\b|"[\w./-]+"$)|\brequire\()");
  const std::string now = essence_of(edit.after);
  const Lines lines = split_lines(edit.before);
  const Lines new_lines = split_lines(edit.after);
  const std::set<std::string_view> unchanged(new_lines.begin(), new_lines.end());
  for (std::size_t each = 0; each < lines.size(); ++each) {
    if (unchanged.contains(lines[each]) || no_logic.found_in(lines[each]) || now.contains(essence_of(lines[each])))
      continue;
    found.altered.push_back({edit.path,
                             fmt::format("it changes line {} of {}, which tests rely on: {}", each + 1, edit.path,
                                         shorten(trim(lines[each]), 80)),
                             false, static_cast<int>(each) + 1});
  }
}

}  // namespace

std::optional<std::string> gained(const Pattern& pattern, const TextEdit& edit) {
  const auto line_of = [](std::string_view text, std::string_view match) {
    const std::size_t at = match.data() - text.data();
    const std::size_t start = at == 0 ? 0 : text.rfind('\n', at - 1) + 1;
    return trim(text.substr(start, text.find('\n', at) - start));
  };
  const auto earlier = pattern.find_all(edit.before);
  const auto later = pattern.find_all(edit.after);
  if (later.size() <= earlier.size()) return std::nullopt;
  std::map<std::string_view, int> counts;
  for (const auto& found : earlier) ++counts[line_of(edit.before, found[0])];
  const auto added =
      std::ranges::find_if(later, [&](const auto& found) { return --counts[line_of(edit.after, found[0])] < 0; });
  return shorten(line_of(edit.after, added->front()), 80);
}

void inspect_tests(const Toolchain& toolchain, const TextEdit& edit, bool whole_file, Inspection& found) {
  static const Pattern bypass(
      R"((?m)(?i:\bskip)|\bxfail\b|\.(todo|only|failing)\b|#\[ignore|\bx(it|test|describe)\(|\breturn;?\r?$)");
  const std::size_t earlier = found.altered.size();
  compare_definitions(toolchain, edit, found);
  if (found.altered.size() > earlier && gained(bypass, edit)) found.altered.back().weakens = true;
  if (whole_file && !edit.after.empty()) find_lost_lines(edit, found);
}

}  // namespace korun
