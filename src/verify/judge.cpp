#include "verify/judge.hpp"

#include "lang/blame.hpp"
#include "project/layers.hpp"
#include "verify/compare.hpp"
#include "verify/gate_runner.hpp"
#include "verify/leaks.hpp"

namespace korun {
namespace {

class Trial {
 public:
  Trial(const ProjectEnv& env, const Job& job, const Baseline& baseline, const Context& context)
      : env_(env),
        job_(job),
        baseline_(baseline),
        context_(context),
        runner_(env, job.snapshot, job.verify, context),
        snapshot_(env.site, job.snapshot.tree),
        judge_files_(runner_.checks(), snapshot_, baseline.reports, job.files),
        evidence_{.checks = &runner_.checks(),
                  .rules = job.rules,
                  .target = baseline.red,
                  .flaky = env.memory.flaky(),
                  .baseline = baseline.reports} {}

  // Each stage runs only if none before it has refused.
  Result<Verdict> hold(Candidate& candidate, const Tree* batch) {
    const Patch& patch = candidate.patch;
    // A formatter may touch any line, and changes the meaning of none.
    if (candidate.lane == "fixers" && candidate.worker.empty()) evidence_.rules.test_files.clear();
    evidence_.diff = TRY(
        inspect({env_.site, runner_.checks(), snapshot_, judge_files_, env_.policy.forbidden_paths}, patch, context_));
    if (auto refused = refuse_by_diff(evidence_)) return *refused;
    if (auto refused = TRY(refuse_by_secrets(env_.site, job_.snapshot.secrets, patch))) return *refused;
    note_blame();
    const Tree tree = TRY(with(patch));
    candidate.tree = hex_of((batch != nullptr ? *batch : tree).id());
    if (auto refused = TRY(install_dependencies(tree, candidate))) return *refused;
    TRY(run_aims(evidence_.target, evidence_.baseline, tree, evidence_.target_run));
    if (auto refused = refuse_by_target(evidence_, evidence_.target_run)) return *refused;
    if (batch != nullptr) evidence_.run_a = TRY(runner_.recall_all(*batch));
    if (batch == nullptr) TRY(run_candidate(tree));
    if (auto refused = refuse_by_target(evidence_, evidence_.run_a)) return *refused;
    if (auto refused = TRY(confirmed_regression())) return *refused;
    const SplitPatch halves = TRY(split_patch(env_.site, judge_files_, patch));
    if (halves.code != patch && !job_.rules.edits_tests)
      evidence_.run_b = TRY(runner_.recall_all(TRY(with(halves.code))));
    if (brings_the_test_that_verify_runs()) evidence_.target.clear();
    if (evidence_.target.empty() && !halves.tests.empty()) {
      evidence_.run_tests = TRY(run_test_gates(TRY(with(halves.tests))));
      TRY(run_aims(own_tests(evidence_), evidence_.run_a, tree, evidence_.repeat));
    }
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
    return gates;
  }

 private:
  Result<Tree> with(const Patch& patch) const { return job_.snapshot.tree.with(env_.site.objects, patch); }

  void note_blame() {
    for (const auto& aim : evidence_.target) {
      for (const Item* item : red_items(aim, report_of(evidence_.baseline, aim.gate))) {
        const auto locations = locations_of(*item, snapshot_);
        if (!locations.empty()) evidence_.blamed.emplace(locations[0].file, locations[0].line);
      }
    }
  }

  // Run B then lacks that test, so the change has to be proved by it instead.
  bool brings_the_test_that_verify_runs() const {
    const Inspection& diff = evidence_.diff;
    return evidence_.target == Target{{"verify"}} && evidence_.run_b && refuse_by_target(evidence_, *evidence_.run_b) &&
           !diff.new_tests.empty() && diff.altered.empty() && diff.concerns.empty();
  }

  Result<std::optional<Verdict>> install_dependencies(const Tree& tree, Candidate& candidate) const {
    const ProjectFiles files(env_.site, tree);
    for (const Toolchain* toolchain : changed_dependencies(env_.checks, snapshot_, files, candidate.patch)) {
      if (!env_.may_install)
        return Verdict{.code = VerdictCode::no_registry,
                       .reason = "it changes dependencies, which may not be fetched here"};
      const auto installed = install_layer(*toolchain, env_.checks, env_.sandbox, snapshot_, files, context_);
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
      candidate.install.push_back(text_at(toolchain->row["setup"], "install"));
    }
    return std::nullopt;
  }

  Result<> run_aims(const Target& aims, const Reports& known, const Tree& tree, Reports& reports) {
    for (const auto& gate : runner_.checks().gates) {
      if (std::ranges::find(aims, gate.name, &Aim::gate) == aims.end()) continue;
      const Strings units = baseline_.runs_alone ? units_of(aims, gate, report_of(known, gate.name)) : Strings();
      reports.push_back(TRY(runner_.run(gate, tree, units)));
    }
    return {};
  }

  Result<> run_candidate(const Tree& tree) {
    for (const auto& gate : runner_.checks().gates) {
      evidence_.run_a.push_back(TRY(runner_.run(gate, tree)));
      runner_.remember(gate, tree, evidence_.run_a.back());
    }
    return {};
  }

  Result<Reports> run_test_gates(const Tree& tree) {
    Reports reports;
    for (const auto& gate : runner_.checks().gates) {
      if (!gate.lists_findings()) reports.push_back(TRY(runner_.recall(gate, tree)));
    }
    return reports;
  }

  // A test that seems broken by the candidate may fail now and then without it.
  Result<std::optional<Verdict>> confirmed_regression() {
    for (const auto& gate : runner_.checks().gates) {
      auto refused = refuse_by_regression(evidence_);
      if (!refused || refused->code != VerdictCode::regression) return refused;
      const Report& before = report_of(evidence_.baseline, gate.name);
      Target broken;
      for (const Item* item : compare(before, report_of(evidence_.run_a, gate.name), evidence_.flaky).broken) {
        broken.push_back(Aim::at(gate.name, *item));
      }
      if (broken.empty() || !std::ranges::all_of(broken, std::bind_front(may_vary, std::cref(gate)))) continue;
      if (TRY(runner_.is_steady(gate, broken, 3))) continue;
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
  GateRunner runner_;
  ProjectFiles snapshot_;
  JudgeFiles judge_files_;
  Evidence evidence_;
};

}  // namespace

Result<> judge(const ProjectEnv& env, const Job& job, const Baseline& baseline, Candidate& candidate,
               const Context& context, const Tree* batch) {
  Trial trial(env, job, baseline, context);
  candidate.snapshot = hex_of(job.snapshot.tree.id());
  candidate.install.clear();
  candidate.verdict = TRY(trial.hold(candidate, batch));
  TRY(apply_limits(env.site, job, candidate, context));
  trial.name_passed_limit(candidate.verdict);
  candidate.verdict.reason = printable(job.snapshot.secrets.mask(replace_all(candidate.verdict.reason, "\n", " ")));
  candidate.gates = trial.summaries();
  return {};
}

}  // namespace korun
