#include "verify/accounting/trials.hpp"

#include "verify/compare.hpp"

namespace korun::verify {
namespace {

constexpr Duration shortest_timeout = std::chrono::seconds(30);
constexpr Duration unnoticed_time = std::chrono::seconds(2);

Trial::Outcome outcome_of(const lang::Gate& gate, const Item& item) {
  // What a compiler would have said beforehand.
  static const Pattern undefined(R"(\b(NameError|UnboundLocalError|ReferenceError): )");
  if (item.kind == Item::Kind::finding) return Trial::Outcome::finding;
  const bool has_run = item.kind == Item::Kind::test || gate.report == lang::ReportFormat::exit;
  return has_run && gate.kind != "build" && !undefined.found_in(item.message) ? Trial::Outcome::red
                                                                              : Trial::Outcome::unbuilt;
}

}  // namespace

Trials::Trials(GateResults& results, const Evidence& evidence, const workspace::ProjectFiles& changed, Target proof,
               bool runs_alone, std::function<bool(const Item&)> counts)
    : results_(results),
      evidence_(evidence),
      changed_(changed),
      watched_(std::move(proof)),
      runs_alone_(runs_alone),
      counts_(std::move(counts)) {
  for (const auto& report : evidence.run_a) suite_ += report.took;
}

Result<Trial> Trials::run(const Patch& patch) { return run_gates(patch, false); }
Result<Trial> Trials::run_all(const Patch& patch) { return run_gates(patch, true); }

Trial Trials::without_change() const {
  const bool is_lint = std::ranges::all_of(watched_, [](const Aim& aim) { return aim.kind == Item::Kind::finding; });
  const Aim& aim = watched_.front();
  const bool is_hidden = !evidence_.checks->find(aim.gate)->hidden.empty() && aim.kind == Item::Kind::test;
  return {is_lint ? Trial::Outcome::finding : Trial::Outcome::red, is_hidden ? "a test" : aim.describe()};
}

bool Trials::has_time_to_spare() const {
  const Duration next = count_ == 0 ? suite_ / 4 : took_ / count_;
  return took_ + next < std::max(suite_ / 2, unnoticed_time);
}

Result<Trial> Trials::run_gates(const Patch& patch, bool whole) {
  if (count_ >= most_runs || took_ > (suite_ * most_suites) + extra_time) return Trial{Trial::Outcome::not_run};
  ++count_;
  const workspace::Tree tree = TRY(changed_.tree().with(changed_.site().objects, patch));
  Trial worst;
  for (lang::Gate gate : results_.checks().gates) {
    const bool is_watched = std::ranges::find(watched_, gate.name, &Aim::gate) != watched_.end();
    if (whole ? gate.lists_findings() && !gate.compiles && gate.kind != "types" : !is_watched) continue;
    const Report& known = report_of(evidence_.run_a, gate.name);
    // Without a part of the change, a test may never end.
    gate.timeout = std::min(gate.timeout, shortest_timeout + (known.took * 3));
    const Stopwatch watch;
    const Report report =
        TRY(results_.recall(gate, tree, 0, whole || !runs_alone_ ? Strings() : units_of(watched_, gate, known)));
    took_ += watch.elapsed();
    if (Trial trial = read(gate, report, whole); trial.outcome > worst.outcome) worst = std::move(trial);
    if (worst.outcome == Trial::Outcome::red) break;
  }
  return worst;
}

Trial Trials::read(const lang::Gate& gate, const Report& report, bool whole) {
  if (report.ending == Report::Ending::not_started) return {Trial::Outcome::not_run};
  if (report.ending == Report::Ending::timed_out) return {Trial::Outcome::red, Aim{gate.name}.describe()};
  // A test that needs the others may fail in any run of a few, so it must have passed in one.
  const Report& alone = report_of(evidence_.target.empty() ? evidence_.repeat : evidence_.target_run, gate.name);
  const auto has_passed_alone = [&](const Item& item) {
    const auto found = std::ranges::find(alone.items, item.id, &Item::id);
    return found != alone.items.end() && !found->red();
  };
  Difference difference = compare(report_of(evidence_.run_a, gate.name), report, evidence_.flaky);
  append(difference.broken, difference.new_findings);
  Trial worst;
  for (const Item* item : difference.broken) {
    const Aim aim = Aim::at(gate.name, *item);
    const bool is_sound = whole || has(watched_, aim) || item->kind == Item::Kind::unit ||
                          item->kind == Item::Kind::breakage || (!item->is_finding() && has_passed_alone(*item));
    if (!is_sound || !counts_(*item)) continue;
    if (whole && !has(watched_, aim)) watched_.push_back(aim);
    Trial trial{outcome_of(gate, *item), is_hidden_item(gate, *item) ? "a hidden test" : aim.describe()};
    if (trial.outcome == Trial::Outcome::finding && gate.kind == "types" && !has(evidence_.target, aim))
      trial.outcome = Trial::Outcome::unbuilt;
    if (trial.outcome > worst.outcome) worst = std::move(trial);
  }
  return worst;
}

}  // namespace korun::verify
