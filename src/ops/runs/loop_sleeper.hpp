#pragma once

#include "ops/runs/cycle.hpp"
#include "workspace/sandbox/changes.hpp"

namespace korun::ops {

// Waits between cycles, until the project changes or the pause is over.
class LoopSleeper {
 public:
  // `rules` and `extension` must outlive it. Whatever changes from now on ends the next sleep.
  LoopSleeper(const project::Caller& caller, const LoopRules& rules, const LoopExtension& extension);

  // Notes in `state` whether files have changed.
  void sleep_after(const CycleOutcome& outcome, LoopState& state);

 private:
  const LoopRules& rules_;
  LoopObserver& observer_;
  std::stop_token stop_;
  workspace::ChangeWatch watch_;
  workspace::ChangeWatch::Mark mark_;
  int stagnant_cycles_ = 0;
  int quick_wakeups_ = 0;
};

}  // namespace korun::ops
