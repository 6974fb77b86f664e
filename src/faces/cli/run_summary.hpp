#pragma once

#include "ops/runs/work.hpp"

namespace korun {

// What landed, what waits and why, and the commands to run next.
std::string run_summary(const RunResult& result);

}  // namespace korun
