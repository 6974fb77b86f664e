#pragma once

#include "attempt/baseline.hpp"

namespace korun {

// Runs what the verdict needs on `candidate.patch`, and fills in the verdict and its evidence.
Result<> judge(const Workshop& workshop, const Job& job, const Baseline& baseline, Candidate& candidate,
               const Context& context);

}  // namespace korun
