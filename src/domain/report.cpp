#include "domain/report.hpp"

#include <fmt/format.h>

namespace korun {

std::size_t Report::count(Item::Kind kind, Outcome outcome) const {
  return std::ranges::count_if(items, [&](const Item& item) { return item.kind == kind && item.outcome == outcome; });
}

bool Report::has_tests() const { return std::ranges::find(items, Item::Kind::test, &Item::kind) != items.end(); }

std::string Report::summary() const {
  if (!over_limit.empty()) return "over a limit";
  if (ending == Ending::timed_out) return "timed out";
  if (ending == Ending::not_started) return "could not start";
  Strings parts;
  for (const auto& [outcome, word] : {std::pair{Outcome::passed, "passed"}, std::pair{Outcome::failed, "failed"},
                                      std::pair{Outcome::skipped, "skipped"}}) {
    if (const auto tests = count(Item::Kind::test, outcome)) parts.push_back(fmt::format("{} {}", tests, word));
  }
  if (const auto errors = count(Item::Kind::breakage, Outcome::failed)) parts.push_back(count_of(errors, "error"));
  if (const auto findings = count(Item::Kind::finding, Outcome::failed)) parts.push_back(count_of(findings, "finding"));
  if (std::ranges::any_of(items, [](const Item& item) { return item.is_whole_gate() && item.red(); })) {
    parts.emplace_back(parts.empty() ? "fails" : "and fails as a whole");
  } else if (const auto units = count(Item::Kind::unit, Outcome::failed)) {
    parts.push_back(fmt::format("{} not loaded", units));
  }
  if (parts.empty()) return lists_tests ? "no tests found" : "clean";
  return join(parts, ", ");
}

const Report& report_of(const Reports& reports, std::string_view gate) {
  static const Report none;
  const auto found = std::ranges::find(reports, gate, &Report::gate);
  return found == reports.end() ? none : *found;
}

}  // namespace korun
