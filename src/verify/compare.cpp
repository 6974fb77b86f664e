#include "verify/compare.hpp"

#include <unordered_set>

namespace korun::verify {
namespace {

using Items = std::vector<const Item*>;

struct Tally {
  std::array<Items, 3> by_outcome;

  const Items& of(Outcome outcome) const { return by_outcome.at(static_cast<std::size_t>(outcome)); }
  void add(const Item& item) { by_outcome.at(static_cast<std::size_t>(item.outcome)).push_back(&item); }
  std::size_t ran() const { return of(Outcome::passed).size() + of(Outcome::failed).size(); }
};

std::unordered_set<std::string_view> test_ids(const Report& report) {
  std::unordered_set<std::string_view> ids;
  for (const auto& item : report.items) {
    if (item.kind == Item::Kind::test) ids.insert(item.id);
  }
  return ids;
}

void add_surplus(Items& to, const Items& more, const Items& fewer) {
  if (more.size() > fewer.size()) to.insert(to.end(), more.begin() + std::ssize(fewer), more.end());
}

void compare_tests(const Report& before, const Report& after, const Flaky& flaky, Difference& difference) {
  using enum Outcome;
  const auto earlier_ids = test_ids(before);
  const auto later_ids = test_ids(after);
  std::map<std::pair<bool, std::string_view>, std::pair<Tally, Tally>> groups;
  for (const Report* report : {&before, &after}) {
    for (const auto& item : report->items) {
      if (item.kind != Item::Kind::test || flaky.contains({before.gate, item.id})) continue;
      const bool exact = earlier_ids.contains(item.id) && later_ids.contains(item.id);
      auto& [earlier, later] = groups[{exact, exact ? item.id : item.name}];
      (report == &before ? earlier : later).add(item);
    }
  }
  for (const auto& [key, tallies] : groups) {
    const auto& [earlier, later] = tallies;
    const bool lost_passes = later.of(passed).size() < earlier.of(passed).size();
    add_surplus(lost_passes ? difference.broken : difference.new_failures, later.of(failed), earlier.of(failed));
    if (later.ran() > earlier.ran()) add_surplus(difference.new_passes, later.of(passed), earlier.of(passed));
    if (later.ran() >= earlier.ran()) continue;
    if (later.of(skipped).size() > earlier.of(skipped).size()) {
      difference.skipped.push_back(later.of(skipped).back());
    } else {
      difference.gone.push_back(earlier.of(lost_passes ? passed : failed).back());
    }
  }
}

}  // namespace

Difference compare(const Report& before, const Report& after, const Flaky& flaky, const Renames& renames) {
  Difference difference;
  std::set<std::string_view> red_units;
  std::map<std::pair<std::string_view, std::string_view>, int> findings;
  for (const auto& item : before.items) {
    const auto renamed = renames.find(item.file);
    const std::string& file = renamed == renames.end() ? item.file : renamed->second;
    if (item.kind == Item::Kind::unit && item.red()) red_units.insert(item.name);
    if (item.is_finding()) ++findings[{file, item.id}];
  }
  for (const auto& item : after.items) {
    if (item.is_finding() && --findings[{item.file, item.id}] < 0) difference.new_findings.push_back(&item);
    if (item.kind != Item::Kind::unit || !item.red() || flaky.contains({before.gate, item.id})) continue;
    if (!red_units.contains(item.name)) difference.broken.push_back(&item);
  }
  compare_tests(before, after, flaky, difference);
  return difference;
}

Flaky disagreements(const Report& first, const Report& second) {
  std::map<std::string_view, std::array<int, 2>> failures;
  std::map<std::string_view, std::array<int, 2>> runs;
  for (const std::size_t side : {0, 1}) {
    for (const auto& item : (side == 0 ? first : second).items) {
      if (item.is_finding() || item.outcome == Outcome::skipped) continue;
      ++runs[item.id].at(side);
      failures[item.id].at(side) += item.red() ? 1 : 0;
    }
  }
  Flaky flaky;
  for (const auto& [id, count] : runs) {
    if (count[0] == count[1] && failures[id][0] != failures[id][1]) flaky.emplace(first.gate, id);
  }
  return flaky;
}

}  // namespace korun::verify
