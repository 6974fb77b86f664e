#include "verify/coverage.hpp"

#include <ranges>

#include "lang/syntax/syntax.hpp"

namespace korun::verify {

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
  constexpr std::size_t most_parsed = 50;
  static const Pattern named_as_tests(R"((?i)(test|spec)[^/]*$)");
  static const Pattern helper("(?i)support|helper");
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
  Strings missed;
  std::size_t parsed = 0;
  for (const auto& path : naming.empty() ? Strings() : files.matching("*")) {
    const auto covers = [&](const lang::Gate* gate) { return gate->covers(path); };
    if (seen.contains(path) || !named_as_tests.found_in(path) || helper.found_in(path) ||
        std::ranges::none_of(naming, covers) || std::ranges::any_of(silent, covers) ||
        checks.matches(&lang::Toolchain::data, path) || checks.matches(&lang::Toolchain::fixtures, path) ||
        checks.matches(&lang::Toolchain::samples, path) || !checks.matches(&lang::Toolchain::tests, path))
      continue;
    if (++parsed > most_parsed) break;
    const auto syntax = lang::Syntax::parse(path, files.read(path));
    if (syntax && !syntax->tests().empty()) missed.push_back(path);
  }
  return missed;
}

}  // namespace korun::verify
