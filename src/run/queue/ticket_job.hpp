#pragma once

#include "land/run_env.hpp"

namespace korun::queue {

// With a recent snapshot of the checkout.
Result<verify::Job> job_for(const land::RunEnv& run_env, const tickets::Ticket& ticket, const Context& context);
Target target_of(const tickets::Ticket& ticket);

}  // namespace korun::queue
