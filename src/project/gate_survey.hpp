#pragma once

#include "config/policy.hpp"
#include "project/checks.hpp"

namespace korun {

// The gates that a run would use. Runs none of them, and leaves nothing behind, not even in the state folder.
Result<Checks> peek_at_gates(const Repository& repository, const Settings& settings, const Policy& policy,
                             const std::stop_token& stop);

}  // namespace korun
