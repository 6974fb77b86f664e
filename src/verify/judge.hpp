#pragma once

#include "verify/baseline.hpp"

namespace korun {

// Runs what the verdict needs on `candidate.patch`, and fills in the verdict and its evidence. With `batch`, which
// holds that patch and others, the run of all gates is on that tree, and is shared with the others.
Result<> judge(const ProjectEnv& env, const Job& job, const Baseline& baseline, Candidate& candidate,
               const Context& context, const Tree* batch = nullptr);

}  // namespace korun
