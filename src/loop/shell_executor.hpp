#pragma once

#include "config/policy.hpp"
#include "loop/queue.hpp"

namespace korun {

// Runs a shell ticket's script in the project itself, with no sandbox, so `require_trust` is asked first.
Executor shell_executor(const Path& project, const Policy& policy, const std::function<Result<>()>& require_trust);

}  // namespace korun
