#pragma once

#include "land/run_env.hpp"
#include "run/lanes/attempt.hpp"
#include "run/queue/budget.hpp"
#include "run/queue/ladder_state.hpp"
#include "run/queue/queue.hpp"

namespace korun::executors {

// Takes a ticket up the ladder until a change lands, or it needs a person. The references must outlive the executor.
// Attempts go to `dispatch`, or run here if that is empty.
queue::Executor lane_executor(const land::RunEnv& run_env, queue::Ladder& ladder, queue::RunBudget& run_budget,
                              lanes::Dispatch dispatch);

}  // namespace korun::executors
