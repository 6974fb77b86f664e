#include "verify/accounting/proving_tests.hpp"

#include <ranges>

#include "lang/blame.hpp"

namespace korun::verify {
namespace {

constexpr std::size_t most_read_failures = 20;

// It is that test, or a subtest of it.
bool is_test_of(const Item& item, std::string_view name) {
  return !name.empty() && (is_named(item, name) || item.id.contains(fmt::format("{}/", name)));
}

}  // namespace

ProvingTests::ProvingTests(const Evidence& evidence, const Target& proof, const SplitChange& change,
                           const workspace::ProjectFiles& changed, std::string_view ticket)
    : evidence_(evidence) {
  words_.add(ticket);
  for (const auto& file : change.files) {
    for (const auto& [test, scope] : file.after.tests()) {
      if (evidence.diff.new_tests.contains(std::string(test->name))) new_tests_[test->name] = test->text;
    }
  }
  for (const auto& [name, source] : new_tests_) values_.failures.append(source);
  const bool has_target = !evidence.target.empty();
  for (const auto& aim : proof | std::views::take(most_read_failures)) {
    const Report& before = report_of(has_target ? evidence.baseline : *evidence.run_tests, aim.gate);
    const auto red = red_items(aim, before);
    for (const Item* item : red | std::views::take(most_read_failures)) read_failure(*item, changed, has_target);
    // Those of a file that did not load, or that the change adds.
    for (const auto& item : report_of(evidence.run_a, aim.gate).items) {
      const bool is_proof = aim.kind == Item::Kind::unit ? item.unit == aim.name : red.empty() && aim.covers(item);
      if (is_proof && item.kind == Item::Kind::test && evidence.diff.defines(item)) read_failure(item, changed, false);
    }
  }
}

void ProvingTests::read_failure(const Item& item, const workspace::ProjectFiles& changed, bool is_target) {
  if (item.is_finding()) return;
  lacked_only_names_ = lacked_only_names_ && (!item.red() || lang::lacks_a_name(item));
  values_.failures += item.id + "\n" + item.message;
  auto locations = lang::locations_of(item, changed);
  locations.push_back({item.file});
  std::set<std::string> seen;
  for (const auto& [path, line] : locations) {
    const auto syntax = seen.insert(path).second ? lang::Syntax::parse(path, changed.read(path)) : std::nullopt;
    if (!syntax) continue;
    for (const auto& [test, scope] : syntax->tests()) {
      const bool has_line = std::cmp_less(test->first_line, line) && std::cmp_less_equal(line, test->end_line);
      if (!has_line && !is_test_of(item, test->name)) continue;
      values_.add_literals_of(all_nodes_of(*test));
      if (is_target) words_.add(test->text);
    }
  }
}

bool ProvingTests::concerns_ticket(const Item& test) const {
  if (words_.empty() || test.kind != Item::Kind::test || !evidence_.diff.defines(test)) return true;
  return words_.occur_in(test.name.substr(test.name.rfind(':') + 1)) ||
         std::ranges::any_of(new_tests_, [&](const auto& each) {
           return is_test_of(test, each.first) && words_.occur_in(each.second);
         });
}

}  // namespace korun::verify
