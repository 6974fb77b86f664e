#pragma once

#include "agent/tools/tool_context.hpp"
#include "run/lanes/attempt.hpp"

namespace korun::chat {

// Has the lane's drafts judged in slots, and makes the first that is verified in the checkout, through `tool_context`.
// False if none was, or if the user turned it down.
Result<bool> try_drafts(const verify::ProjectEnv& env, verify::Job job, const verify::Baseline& baseline,
                        const lanes::Lane& lane, const lanes::AttemptBudget& attempt_budget,
                        const tools::ToolContext& tool_context, const Context& context);

}  // namespace korun::chat
