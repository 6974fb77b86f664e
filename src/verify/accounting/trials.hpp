#pragma once

#include "verify/accounting/split_change.hpp"
#include "verify/gate_results.hpp"
#include "verify/verdict.hpp"

namespace korun::verify {

// What the checks say of the change once a part of it is taken back or gutted.
struct Trial {
  enum class Outcome {
    green,
    finding,  // only a linter objects
    unbuilt,  // the tests do not get as far as running
    red,
    not_run,  // the cap is reached
  };

  Outcome outcome = Outcome::green;
  std::string check;  // the one that failed

  bool is_green() const { return outcome == Outcome::green; }
};

// Runs the tests that bear on a change, on trees made from it, until a cap is reached.
class Trials {
 public:
  static constexpr int most_runs = 40;
  static constexpr int most_suites = 4;
  static constexpr Duration extra_time = std::chrono::minutes(2);

  // `counts` says whether a test may speak for a piece. The references must outlive it.
  Trials(GateResults& results, const Evidence& evidence, const workspace::ProjectFiles& changed, Target proof,
         bool runs_alone, std::function<bool(const Item&)> counts);

  // The proof, and the tests around it.
  Result<Trial> run(const Patch& patch);
  // All tests and builds. Those that fail are part of each later `run`.
  Result<Trial> run_all(const Patch& patch);
  // What the proof is known to give with none of the change.
  Trial without_change() const;
  // True until the runs have taken half as long as the whole suite does.
  bool has_time_to_spare() const;
  int count() const { return count_; }
  Duration took() const { return took_; }

 private:
  Result<Trial> run_gates(const Patch& patch, bool whole);
  Trial read(const lang::Gate& gate, const Report& report, bool whole);

  GateResults& results_;
  const Evidence& evidence_;
  const workspace::ProjectFiles& changed_;
  Target watched_;
  bool runs_alone_;
  std::function<bool(const Item&)> counts_;
  Duration suite_{};
  Duration took_{};
  int count_ = 0;
};

}  // namespace korun::verify
