#pragma once

#include "land/run_env.hpp"

namespace korun::land {

// Whether a landing or a lane's work is under way, or was when its process died.
bool left_work_behind(const Path& state);

// Keeps what lanes had done when their runner died, so that `show` and the next prompt can use it.
Result<> salvage_partial_work(const RunEnv& run_env, const Context& context);

}  // namespace korun::land
