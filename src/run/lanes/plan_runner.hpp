#pragma once

#include "agent/plan.hpp"
#include "run/lanes/attempt.hpp"

namespace korun::lanes {

struct StepState {
  enum class Is { waiting, running, done, failed, skipped };

  Is is = Is::waiting;
  std::string reason;  // why it failed, or was skipped
};

struct PlanOptions {
  int width = 1;                                                 // steps at once
  std::function<bool(std::size_t step)> may_start;               // false skips it, and those that need it
  std::function<void(std::size_t, const StepState&)> on_change;  // both are called on the caller's thread
};

// Has the lane do each step in a slot of its own, as soon as those that it needs are done and no running one shares a
// file. A step that changes any other file than its own fails, and all of its work is dropped. `job.text` is what every
// step is told first. `job.snapshot.tree` gains each finished step, even if an error comes later; nothing is judged.
Result<std::vector<StepState>> run_plan(const verify::ProjectEnv& env, verify::Job& job,
                                        const verify::Baseline& baseline, const agent::Plan& plan, const Lane& lane,
                                        const PlanOptions& options, const Context& context);

}  // namespace korun::lanes
