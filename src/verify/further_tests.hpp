#pragma once

#include "verify/baseline.hpp"

namespace korun::verify {

// Runs the new files of tests in `written`, which someone wrote without seeing the change. Gives the reason and the
// detail if one that is red on the snapshot, and concerns the ticket, is still red with the change. A test that cannot
// find a name says nothing, as its writer could only guess at those.
Result<std::optional<Verdict>> fails_further_tests(const ProjectEnv& env, const Job& job, const Baseline& baseline,
                                                   const Patch& change, Patch written, const Context& context);

}  // namespace korun::verify
