#pragma once

#include "compat/koru/loop_report.hpp"

namespace korun::compat {

// In a trusted project, runs code2llm if it is installed and its report is over an hour old, and files what that report
// proposes.
Result<> discover_with_code2llm(const ops::CycleContext& cycle, LoopReport& report);

}  // namespace korun::compat
