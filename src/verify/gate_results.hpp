#pragma once

#include "domain/event.hpp"
#include "verify/project_env.hpp"

namespace korun::verify {

// What the gates say of a snapshot, or of trees made from it.
class GateResults {
 public:
  // `verify`, if given, is one more gate. All references must outlive the runner.
  GateResults(const ProjectEnv& env, const workspace::Snapshot& snapshot, const std::string& verify,
              const Context& context);

  const project::Checks& checks() const { return checks_; }

  GateRunner& runner() { return *runner_; }
  // Runs it now. With `units`, a gate that can focus runs only those.
  Result<Report> run(const lang::Gate& gate, const workspace::Tree& tree, const Strings& units = {});
  // An earlier result for the same gate, tree and units will do. Results with different `nth` come from different runs.
  Result<Report> recall(const lang::Gate& gate, const workspace::Tree& tree, int nth = 0, const Strings& units = {});
  const workspace::Snapshot& snapshot() const { return snapshot_; }
  // From now on, those that could not run on the snapshot are not among its checks, unless the target needs them.
  void leave_out_faulty(const Reports& baseline, const Target& target);
  Result<Reports> recall_all(const workspace::Tree& tree);
  // Keeps a result for recall, so that the run that judged a change can be the next baseline.
  void remember(const lang::Gate& gate, const workspace::Tree& tree, const Report& report) const;
  // Runs these aims on the snapshot `times` more; true if each gave the same result as at first. If not, it runs the
  // whole gate a few more times, and records the tests that give both results there.
  Result<bool> is_steady(const lang::Gate& gate, const Target& aims, int times);

 private:
  const ProjectEnv& env_;
  const workspace::Snapshot& snapshot_;
  project::Checks checks_;
  std::unique_ptr<GateRunner> runner_;
};

// Findings, and what fails to build or load, are the same every time.
inline bool may_vary(const lang::Gate& gate, const Aim& aim) {
  return aim.kind == Item::Kind::test || gate.report == lang::ReportFormat::exit;
}

// The units that hold these aims in `report`; empty if the whole gate must run.
Strings units_of(const Target& target, const lang::Gate& gate, const Report& report);

}  // namespace korun::verify
