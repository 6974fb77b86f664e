#include "verify/baseline.hpp"

#include "verify/gate_results.hpp"
#include "verify/sandbox_faults.hpp"
#include "verify/setup_faults.hpp"
#include "verify/verify_faults.hpp"

namespace korun::verify {
namespace {

Result<Reports> checked_reports(const ProjectEnv& env, GateResults& results, const workspace::Snapshot& snapshot) {
  Reports reports = TRY(results.recall_all(snapshot.tree));
  const workspace::ProjectFiles files(env.site, snapshot.tree);
  TRY(mark_sandbox_faults(env, results, files, reports));
  TRY(check_setup(results.checks(), files, reports));
  return reports;
}

// One red run may be bad luck, and any change would then seem to fix it.
Result<> confirm_red(GateResults& results, Baseline& baseline) {
  for (const auto& gate : results.checks().gates) {
    const Report& first = report_of(baseline.reports, gate.name);
    Target red = baseline.red;
    std::erase_if(red, [&](const Aim& aim) {
      return aim.gate != gate.name || !may_vary(gate, aim) || red_items(aim, first).empty();
    });
    if (red.empty() || first.ending != Report::Ending::finished) continue;
    if (!TRY(results.is_steady(gate, red, 1))) baseline.runs_alone = false;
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

std::string obstacle_to(const Job& job, const Reports& reports) {
  if (!job.limits.no_change.empty()) return job.limits.no_change;
  for (const auto& aim : job.target) {
    const Report& report = report_of(reports, aim.gate);
    if (!report.fault.empty()) return replace_all(report.fault, "\n", " ");
    for (const Item* item : red_items(aim, report)) {
      if (!item->lacks.empty()) return fmt::format("in the sandbox, {} lacks {}", aim.describe(), item->lacks);
    }
  }
  const std::string fault = verify_fault(job.verify, report_of(reports, "verify"));
  if (fault.empty()) return job.limits.no_attempt;
  const std::string remedy = fmt::format(". Correct it with `korun ticket update {} --verify COMMAND`", job.ticket);
  return fmt::format("{}: {}{}", bad_verify_mark, printable(job.snapshot.secrets.mask(fault)),
                     job.ticket.empty() ? "" : remedy);
}

}  // namespace

Result<Reports> run_all_gates(const ProjectEnv& env, const workspace::Snapshot& snapshot, const Context& context) {
  GateResults results(env, snapshot, "", context);
  return checked_reports(env, results, snapshot);
}

void announce_reports(const ProjectEnv& env, const Reports& reports, const Context& context) {
  events::GatesRun run{.sandbox = env.sandbox.enabled()};
  for (const auto& report : reports) {
    run.gates.push_back({report.gate, env.checks.find(report.gate)->tool, report.summary(),
                         std::ranges::any_of(report.items, &Item::red), to_seconds(report.took)});
  }
  context.emit(std::move(run));
  for (const auto& text : faults_in(reports)) context.notice(text);
}

Result<Baseline> take_baseline(const ProjectEnv& env, const Job& job, const Context& context) {
  GateResults results(env, job.snapshot, job.verify, context);
  Baseline baseline;
  baseline.reports = TRY(checked_reports(env, results, job.snapshot));
  baseline.obstacle = obstacle_to(job, baseline.reports);
  baseline.red = job.target;
  if (!job.verify.empty()) baseline.red.push_back({"verify"});
  TRY(confirm_red(results, baseline));
  const Flaky flaky = env.memory.flaky();
  std::erase_if(baseline.red,
                [&](const Aim& aim) { return red_items(aim, report_of(baseline.reports, aim.gate), flaky).empty(); });
  if (baseline.red.empty() && !job.target.empty()) baseline.state = state_without_red(job, baseline.reports);
  return baseline;
}

}  // namespace korun::verify
