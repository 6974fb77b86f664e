#include "attempt/baseline.hpp"

#include "attempt/gate_runner.hpp"
#include "gates/compare.hpp"
#include "scan/setup.hpp"

namespace korun {
namespace {

Result<Reports> checked_reports(const Workshop& workshop, GateRunner& runner, const Snapshot& snapshot) {
  Reports reports = TRY(runner.recall_all(snapshot.tree));
  TRY(check_setup(runner.checks(), ProjectFiles(workshop.site, snapshot.tree), reports));
  return reports;
}

// One red run may be bad luck, and any change would then seem to mend it.
Result<> confirm_red(const Workshop& workshop, GateRunner& runner, const Job& job, const Target& target,
                     Baseline& baseline) {
  for (const auto& gate : runner.checks().gates) {
    const Report& first = report_of(baseline.reports, gate.name);
    Target red = target;
    std::erase_if(red, [&](const Aim& aim) { return aim.gate != gate.name || red_items(aim, first).empty(); });
    // What fails to build or load does so every time.
    if (gate.lists_tests()) std::erase_if(red, [](const Aim& aim) { return aim.kind != Item::Kind::test; });
    if (red.empty() || gate.lists_findings() || first.ending != Report::Ending::finished) continue;
    const Strings units = units_of(red, gate, first);
    const std::string key = fmt::format("{} alone {} {}", hex_of(job.snapshot.tree.id()), gate.run, join(units, " "));
    const Report second =
        TRY(units.empty() ? runner.recall(gate, job.snapshot.tree, 1)
                          : workshop.memory.recall(key, [&] { return runner.run(gate, job.snapshot.tree, units); }));
    const auto same = [&](const Aim& aim) { return red_items(aim, second).size() == red_items(aim, first).size(); };
    if (std::ranges::all_of(red, same)) continue;
    baseline.runs_alone = false;
    TRY(runner.look_for_flakes(gate));
  }
  return {};
}

Baseline::State state_without_red(const Job& job, const Reports& reports) {
  auto state = Baseline::State::gone;
  for (const auto& aim : job.target) {
    const Report& report = report_of(reports, aim.gate);
    if (!red_items(aim, report).empty()) return Baseline::State::flaky;
    const Standing standing = standing_of(aim, report, report, {});
    const bool may_be_out_of_reach = standing.state == Standing::State::gone && !report.cut_short.empty();
    if (standing.state == Standing::State::red || may_be_out_of_reach) return Baseline::State::obstructed;
    if (standing.state == Standing::State::green && !report.gate.empty()) state = Baseline::State::green;
  }
  return state;
}

}  // namespace

Result<Reports> run_all_gates(const Workshop& workshop, const Snapshot& snapshot, const Context& context) {
  GateRunner runner(workshop, snapshot, "", context);
  return checked_reports(workshop, runner, snapshot);
}

Result<Baseline> take_baseline(const Workshop& workshop, const Job& job, const Context& context) {
  GateRunner runner(workshop, job.snapshot, job.verify, context);
  Baseline baseline;
  baseline.reports = TRY(checked_reports(workshop, runner, job.snapshot));
  baseline.red = job.target;
  if (!job.verify.empty()) baseline.red.push_back({"verify"});
  TRY(confirm_red(workshop, runner, job, baseline.red, baseline));
  const Flaky flaky = workshop.memory.flaky();
  std::erase_if(baseline.red,
                [&](const Aim& aim) { return red_items(aim, report_of(baseline.reports, aim.gate), flaky).empty(); });
  if (baseline.red.empty() && !job.target.empty()) baseline.state = state_without_red(job, baseline.reports);
  return baseline;
}

}  // namespace korun
