#pragma once

#include "util/core/scope.hpp"
#include "util/os/files.hpp"

namespace korun {

// Starts a program that outlives this process, in a session of its own, and gives its id. Its output is added to
// `log`. Fault::missing if it is not on PATH.
Result<pid_t> start_detached(const Strings& argv, const Path& cwd, const Path& log, const Scope& scope);
// For a program that may ask for a password, which run_process would not let it. Gives its exit code.
Result<int> run_on_terminal(const Strings& argv, const Scope& scope);

}  // namespace korun
