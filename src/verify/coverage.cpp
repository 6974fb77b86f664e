#include "verify/coverage.hpp"

#include <ranges>

#include "lang/syntax/syntax.hpp"

namespace korun::verify {
namespace {

// In a language with no grammar, a file's name and place are all there is to go by.
Strings files_with_tests(const project::Checks& checks, const workspace::ProjectFiles& files,
                         const std::function<bool(const std::string&)>& is_wanted) {
  constexpr std::size_t most_parsed = 50;
  static const Pattern named_as_tests(R"((?i)(test|spec)[^/]*$)");
  static const Pattern helper("(?i)support|helper|abstract");
  using Row = lang::Toolchain;
  constexpr std::array aside = {&Row::data, &Row::fixtures, &Row::samples, &Row::foreign};
  Strings found;
  std::size_t parsed = 0;
  for (const auto& path : files.matching("*")) {
    if (!named_as_tests.found_in(path) || helper.found_in(path) || !is_wanted(path) ||
        !checks.matches(&Row::tests, path) ||
        std::ranges::any_of(aside, [&](const auto globs) { return checks.matches(globs, path); }))
      continue;
    if (++parsed > most_parsed) break;
    const auto syntax = lang::Syntax::parse(path, files.read(path));
    if (syntax ? !syntax->tests().empty() : checks.matches(&Row::other_sources, path)) found.push_back(path);
  }
  return found;
}

}  // namespace

std::string why_uncovered(const project::Checks& checks, const Reports& baseline, const Reports& run,
                          std::string_view path) {
  const auto is_source = [&](const lang::Toolchain& each) {
    return each.sources.match(path) || each.other_sources.match(path);
  };
  if (std::ranges::none_of(lang::all_toolchains(), is_source)) return "";
  const auto projects = checks.projects | std::views::reverse;
  const auto own = std::ranges::find_if(projects, [&](const auto& each) { return each.has_source(path); });
  bool is_covered = false;
  std::string obstacle = own == projects.end() ? "" : own->obstacle;
  for (const auto& gate : checks.gates) {
    if (!gate.covers(path)) continue;
    const bool works = report_of(baseline, gate.name).fault.empty();
    // The user knows what a gate of their own is for.
    if (works && !gate.sources) return "";
    if (!works && gate.kind == "test" && own != projects.end() && gate.folder == own->folder)
      obstacle = fmt::format("the {} gate cannot run", gate.name);
    is_covered = is_covered || (works && (!gate.lists_tests() || report_of(run, gate.name).has_tests()));
  }
  if (!obstacle.empty()) return fmt::format("it changes {}, which cannot be checked, as {}", path, obstacle);
  return is_covered ? "" : fmt::format("it changes {}, which no gate checks", path);
}

Strings tests_not_run(const project::Checks& checks, const workspace::ProjectFiles& files, const Reports& reports) {
  std::set<std::string_view> seen;
  std::vector<const lang::Gate*> naming;
  std::vector<const lang::Gate*> silent;
  for (const auto& report : reports) {
    const lang::Gate* gate = checks.find(report.gate);
    if (gate == nullptr || (gate->kind != "test" && !gate->lists_tests())) continue;
    const bool names_files = gate->lists_tests() && report.fault.empty() && !report.cut_short.contains("") &&
                             std::ranges::none_of(report.items, [](const Item& item) { return item.file.empty(); });
    (names_files && gate->sources ? naming : silent).push_back(gate);
    for (const auto& item : report.items) seen.insert(item.file);
  }
  if (naming.empty()) return {};
  return files_with_tests(checks, files, [&](const std::string& path) {
    const auto covers = [&](const lang::Gate* gate) { return gate->covers(path); };
    return !seen.contains(path) && std::ranges::any_of(naming, covers) && std::ranges::none_of(silent, covers);
  });
}

Result<> check_that_tests_run(const project::Checks& checks, const workspace::ProjectFiles& files,
                              const Reports& reports) {
  const auto may_run_tests = [&](const Report& report) {
    const lang::Gate* gate = checks.find(report.gate);
    if (gate == nullptr || !report.fault.empty()) return false;
    return gate->lists_tests() ? !report.items.empty() : gate->kind == "test" || !gate->sources;
  };
  if (checks.has_tests_off || std::ranges::any_of(reports, may_run_tests)) return {};
  const Strings tests = files_with_tests(checks, files, [](const std::string&) { return true; });
  if (tests.empty()) return {};
  return fail(
      "the project has tests, such as {}, but no gate runs any.\nAdd to koru.yaml `gates: {{test: {{run: COMMAND}}}}` "
      "with their command, or `gates: {{test: off}}` to work without them, and run `korun trust`.",
      printable(tests.front()));
}

}  // namespace korun::verify
