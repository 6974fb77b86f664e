#pragma once

#include "agent/tools/tool_context.hpp"
#include "run/lanes/attempt.hpp"

namespace korun {

// Has the lane's drafts judged in slots, and makes the first that is verified in the checkout, through `tool_context`.
// False if none was, or if the user turned it down.
Result<bool> try_drafts(const ProjectEnv& env, Job job, const Baseline& baseline, const Lane& lane,
                        const AttemptBudget& attempt_budget, const ToolContext& tool_context, const Context& context);

}  // namespace korun
