#include "verify/verifier.hpp"

#include "lang/blame.hpp"
#include "project/layers.hpp"
#include "verify/accounting/audit.hpp"
#include "verify/compare.hpp"
#include "verify/coverage.hpp"
#include "verify/gate_results.hpp"
#include "verify/leaks.hpp"
#include "verify/sanity/sanity.hpp"

namespace korun::verify {
namespace {

class EvidenceCollector {
 public:
  EvidenceCollector(const ProjectEnv& env, const Job& job, const Baseline& baseline, const Context& context)
      : env_(env),
        job_(job),
        baseline_(baseline),
        context_(context),
        results_(env, job.snapshot, job.verify, context),
        snapshot_(env.site, job.snapshot.tree),
        judge_files_(results_.checks(), snapshot_, baseline.reports, job.files),
        rules_{env.site, results_.checks(), snapshot_, judge_files_, env.policy.forbidden_paths},
        evidence_{.checks = &results_.checks(),
                  .rules = job.rules,
                  .target = baseline.red,
                  .flaky = env.memory.flaky(),
                  .baseline = baseline.reports} {
    results_.leave_out_faulty(baseline.reports, baseline.red);
  }

  // Each stage runs only if none before it has refused.
  Result<Verdict> decide_on(Candidate& candidate, const workspace::Tree* batch) {
    const Patch& patch = candidate.patch;
    // A formatter may touch any line, and changes the meaning of none.
    if (is_by_fixers(candidate)) evidence_.rules.test_files.clear();
    const Pieces earlier = std::exchange(candidate.pieces, {});
    evidence_.diff = TRY(inspect(rules_, patch, context_));
    if (auto refused = refuse_by_diff(evidence_)) return *refused;
    if (auto refused = TRY(refuse_by_secrets(env_.site, job_.snapshot.secrets, patch))) return *refused;
    note_blame();
    const workspace::Tree tree = TRY(with(patch));
    candidate.tree = hex_of((batch != nullptr ? *batch : tree).id());
    if (auto refused = TRY(install_dependencies(tree, candidate))) return *refused;
    if (auto refused = TRY(check_sanity(patch, tree))) return *refused;
    TRY(run_aims(evidence_.target, evidence_.baseline, tree, evidence_.target_run));
    if (auto refused = refuse_by_target(evidence_, evidence_.target_run)) return *refused;
    if (batch != nullptr) evidence_.run_a = TRY(results_.recall_all(*batch));
    if (batch == nullptr) TRY(run_candidate(tree));
    if (auto refused = refuse_by_target(evidence_, evidence_.run_a)) return *refused;
    if (auto refused = TRY(confirmed_regression())) return *refused;
    note_uncovered(patch, tree);
    const SplitPatch halves = TRY(split_patch(env_.site, judge_files_, patch));
    if (halves.code != patch && !job_.rules.edits_tests)
      evidence_.run_b = TRY(results_.recall_all(TRY(with(halves.code))));
    if (brings_the_test_that_verify_runs()) evidence_.target.clear();
    if (evidence_.target.empty() && !halves.tests.empty()) {
      evidence_.run_tests = TRY(run_test_gates(TRY(with(halves.tests))));
      TRY(run_aims(own_tests(evidence_), evidence_.run_a, tree, evidence_.repeat));
    }
    if (Verdict verdict = decide(evidence_); verdict.decision() == Decision::refused) return verdict;
    const bool was_proved_here = candidate.verdict.code == VerdictCode::proved && candidate.worker.empty();
    TRY(audit_pieces(candidate, tree, was_proved_here ? earlier : Pieces()));
    return decide(evidence_);
  }

  // A refusal names the limit that a gate passed on the candidate, as its tests then say nothing.
  void name_passed_limit(Verdict& verdict) const {
    if (verdict.decision() != Decision::refused) return;
    for (const Reports* reports : {&evidence_.target_run, &evidence_.run_a}) {
      for (const auto& report : *reports) {
        if (report.over_limit.empty()) continue;
        verdict.code = VerdictCode::over_limit;
        verdict.reason = fmt::format("with it, the gate {} was stopped: {}", report.gate, report.over_limit);
      }
    }
  }

  std::vector<GateSummary> summaries() const {
    const Reports none;
    std::vector<GateSummary> gates;
    for (const auto& [run, reports] :
         {std::pair{"snapshot", &evidence_.baseline}, std::pair{"target alone", &evidence_.target_run},
          std::pair{"candidate", &evidence_.run_a},
          std::pair{"with the old tests", evidence_.run_b ? &*evidence_.run_b : &none},
          std::pair{"its tests on the old code", evidence_.run_tests ? &*evidence_.run_tests : &none},
          std::pair{"its tests again", &evidence_.repeat}}) {
      for (const auto& report : *reports) gates.push_back({report.gate, run, report.summary()});
    }
    for (const auto& report : evidence_.baseline) {
      if (!report.fault.empty()) gates.push_back({report.gate, "candidate", "not run"});
    }
    if (!audit_cost_.empty()) gates.push_back({"accounting", "parts of it", audit_cost_});
    if (!env_.checks.not_run.empty()) gates.push_back({"CI", "not run", join(env_.checks.not_run, "; ")});
    return gates;
  }

 private:
  Result<workspace::Tree> with(const Patch& patch) const { return job_.snapshot.tree.with(env_.site.objects, patch); }

  static bool is_by_fixers(const Candidate& candidate) {
    return candidate.lane == "fixers" && candidate.worker.empty();
  }

  Result<> audit_pieces(Candidate& candidate, const workspace::Tree& tree, const Pieces& earlier) {
    if (is_by_fixers(candidate)) {
      for (const auto& change : candidate.patch) {
        candidate.pieces.push_back({std::string(workspace::in_project(env_.site.repository, change.path)),
                                    Piece::Status::neutral, "a fixer's own output"});
      }
      return {};
    }
    const workspace::ProjectFiles changed(env_.site, tree);
    Audit found =
        TRY(audit({rules_, changed, job_, evidence_, baseline_.runs_alone}, candidate.patch, results_, earlier));
    std::tie(candidate.pieces, evidence_.audit, audit_cost_) = std::tie(found.pieces, found.doubt, found.cost);
    return {};
  }

  Result<std::optional<Verdict>> check_sanity(const Patch& patch, const workspace::Tree& tree) {
    const std::string request = join(Strings{job_.title, job_.text, job_.verify, join(job_.files, "\n")}, "\n");
    const workspace::ProjectFiles after(env_.site, tree);
    return refuse_by_flaws({results_.checks(), judge_files_, snapshot_, after, patch, request}, results_.runner());
  }

  void note_blame() {
    for (const auto& aim : evidence_.target) {
      for (const Item* item : red_items(aim, report_of(evidence_.baseline, aim.gate))) {
        const auto locations = lang::locations_of(*item, snapshot_);
        if (!locations.empty()) evidence_.blamed.emplace(locations[0].file, locations[0].line);
      }
    }
  }

  void note_uncovered(const Patch& patch, const workspace::Tree& tree) {
    evidence_.uncovered = project::nested_dependency_change(env_.checks, snapshot_, {env_.site, tree}, patch);
    // The only file that changed has turned the target green, so a gate does see it.
    // A person's own check speaks for the whole change.
    if ((patch.size() == 1 && !evidence_.target.empty()) || !job_.verify.empty()) return;
    for (const auto& change : patch) {
      if (!evidence_.uncovered.empty()) return;
      evidence_.uncovered = why_uncovered(env_.checks, evidence_.baseline, evidence_.run_a,
                                          workspace::in_project(env_.site.repository, change.path));
    }
  }

  // Run B then lacks that test, so the change has to be proved by it instead.
  bool brings_the_test_that_verify_runs() const {
    const Inspection& diff = evidence_.diff;
    return evidence_.target == Target{{"verify"}} && evidence_.run_b && refuse_by_target(evidence_, *evidence_.run_b) &&
           !diff.new_tests.empty() && diff.altered.empty() && diff.concerns.empty();
  }

  Result<std::optional<Verdict>> install_dependencies(const workspace::Tree& tree, Candidate& candidate) {
    const workspace::ProjectFiles files(env_.site, tree);
    for (const lang::Toolchain* toolchain :
         project::changed_dependencies(env_.checks, snapshot_, files, candidate.patch)) {
      if (!env_.may_install)
        return Verdict{.code = VerdictCode::no_registry,
                       .reason = "it changes dependencies, which may not be fetched here"};
      const auto installed = results_.runner().install(*toolchain, tree);
      if (!installed && installed.error().fault != Fault::bad_input) return std::unexpected(installed.error());
      if (!installed) {
        static const Pattern offline(
            R"((?i)ENOTFOUND|EAI_AGAIN|ECONNREFUSED|NewConnectionError|dial tcp|resolve host)");
        const bool unreachable = offline.found_in(installed.error().message);
        return Verdict{.code = unreachable ? VerdictCode::no_registry : VerdictCode::dependencies,
                       .reason = unreachable
                                     ? "it changes dependencies, and their registry cannot be reached to judge it"
                                     : "the dependencies that it asks for cannot be installed",
                       .detail = job_.snapshot.secrets.mask(installed.error().message)};
      }
      candidate.install.push_back(toolchain->setup->install);
    }
    return std::nullopt;
  }

  Result<> run_aims(const Target& aims, const Reports& known, const workspace::Tree& tree, Reports& reports) {
    for (const auto& gate : results_.checks().gates) {
      if (std::ranges::find(aims, gate.name, &Aim::gate) == aims.end()) continue;
      const Strings units = baseline_.runs_alone ? units_of(aims, gate, report_of(known, gate.name)) : Strings();
      reports.push_back(TRY(results_.run(gate, tree, units)));
    }
    return {};
  }

  Result<> run_candidate(const workspace::Tree& tree) {
    for (const auto& gate : results_.checks().gates) {
      evidence_.run_a.push_back(TRY(results_.run(gate, tree)));
      results_.remember(gate, tree, evidence_.run_a.back());
    }
    return {};
  }

  Result<Reports> run_test_gates(const workspace::Tree& tree) {
    Reports reports;
    for (const auto& gate : results_.checks().gates) {
      if (!gate.lists_findings()) reports.push_back(TRY(results_.recall(gate, tree)));
    }
    return reports;
  }

  // A test that seems broken by the candidate may fail now and then without it.
  Result<std::optional<Verdict>> confirmed_regression() {
    for (const auto& gate : results_.checks().gates) {
      auto refused = refuse_by_regression(evidence_);
      if (!refused || refused->code != VerdictCode::regression) return refused;
      const Report& before = report_of(evidence_.baseline, gate.name);
      Target broken;
      for (const Item* item : compare(before, report_of(evidence_.run_a, gate.name), evidence_.flaky).broken) {
        broken.push_back(Aim::at(gate.name, *item));
      }
      if (broken.empty() || !std::ranges::all_of(broken, std::bind_front(may_vary, std::cref(gate)))) continue;
      if (TRY(results_.is_steady(gate, broken, 3))) continue;
      evidence_.flaky = env_.memory.flaky();
      std::erase_if(evidence_.target, [&](const Aim& aim) {
        return red_items(aim, report_of(evidence_.baseline, aim.gate), evidence_.flaky).empty();
      });
    }
    return refuse_by_regression(evidence_);
  }

  const ProjectEnv& env_;
  const Job& job_;
  const Baseline& baseline_;
  const Context& context_;
  GateResults results_;
  workspace::ProjectFiles snapshot_;
  JudgeFiles judge_files_;
  InspectionRules rules_;
  Evidence evidence_;
  std::string audit_cost_;
};

// What was red in `before` and is green now. A finding that has gone says nothing about whether a task was done, so
// only tests and builds count.
Target turned_green(const ProjectEnv& env, const Reports& before, const workspace::Snapshot& after,
                    const Context& context) {
  Target target;
  for (const auto& report : before) {
    for (const auto& item : report.items) {
      const Aim aim = Aim::at(report.gate, item);
      if (item.red() && item.kind != Item::Kind::finding && item.lacks.empty() && report.fault.empty() &&
          !has(target, aim))
        target.push_back(aim);
    }
  }
  const Reports now = target.empty() ? Reports() : run_all_gates(env, after, context).value_or(Reports());
  std::erase_if(target, [&](const Aim& aim) {
    const Report& report = report_of(now, aim.gate);
    return report.gate.empty() ||
           standing_of(aim, report_of(before, aim.gate), report, {}).state != Standing::State::green;
  });
  return target;
}

}  // namespace

Result<> Verifier::judge(const Job& job, const Baseline& baseline, Candidate& candidate,
                         const workspace::Tree* batch) const {
  EvidenceCollector collector(env_, job, baseline, context_);
  candidate.snapshot = hex_of(job.snapshot.tree.id());
  candidate.install.clear();
  // The checks cannot answer a second opinion.
  if (Verdict verdict = TRY(collector.decide_on(candidate, batch));
      !verdict.is_done() || candidate.verdict.code != VerdictCode::opinion)
    candidate.verdict = std::move(verdict);
  TRY(apply_limits(env_.site, job, candidate, context_));
  collector.name_passed_limit(candidate.verdict);
  candidate.verdict.reason = printable(job.snapshot.secrets.mask(replace_all(candidate.verdict.reason, "\n", " ")));
  candidate.gates = collector.summaries();
  return {};
}

Result<Candidate> Verifier::judge_in_place(Job job, const workspace::Tree& before, Requester requester) const {
  const workspace::Snapshot after = job.snapshot;
  job.snapshot.tree = before;
  Candidate candidate{.patch = workspace::difference_between(before, after.tree)};
  const auto reports = run_all_gates(env_, job.snapshot, context_);
  if (!reports && (requester != Requester::chat || reports.error().fault == Fault::cancelled))
    return std::unexpected(reports.error());
  if (!reports)
    return Candidate{.patch = candidate.patch, .verdict = {VerdictCode::not_judged, reports.error().message}};
  if (job.ticket.empty() && job.target.empty() && job.verify.empty() && !candidate.patch.empty())
    job.target = turned_green(env_, *reports, after, context_);
  const Baseline baseline = TRY(take_baseline(env_, job, context_));
  TRY(judge(job, baseline, candidate));
  if (candidate.patch.empty() && !baseline.red.empty())
    candidate.verdict = {VerdictCode::target_red,
                         "nothing has changed, and " + describe(baseline.red) + " still fails"};
  return candidate;
}

}  // namespace korun::verify
