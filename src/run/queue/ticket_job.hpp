#pragma once

#include "land/run_env.hpp"

namespace korun {

// With a recent snapshot of the checkout.
Result<Job> job_for(const RunEnv& run_env, const Ticket& ticket, const Context& context);
Target target_of(const Ticket& ticket);

}  // namespace korun
