#pragma once

#include "verify/gate_results.hpp"

namespace korun::verify {

// Sets `lacks` on each red test of the snapshot that fails for want of something that the sandbox withholds: a
// variable, a port, the network or a file. To tell, it may run those tests again with variables that hold no secret.
Result<> mark_sandbox_faults(const ProjectEnv& env, GateResults& results, const workspace::ProjectFiles& snapshot,
                             Reports& reports);

}  // namespace korun::verify
