#pragma once

#include "config/policy.hpp"
#include "project/checks.hpp"

namespace korun::project {

// The gates that a run would use. Runs none of them, and leaves nothing behind, not even in the state folder.
Result<Checks> peek_at_gates(const workspace::Repository& repository, const config::Settings& settings,
                             const config::Policy& policy, const std::stop_token& stop);

}  // namespace korun::project
