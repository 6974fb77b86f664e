#pragma once

#include "ops/runs/work.hpp"

namespace korun::cli {

// What landed, what waits and why, and the commands to run next.
std::string run_summary(const ops::RunResult& result);

}  // namespace korun::cli
