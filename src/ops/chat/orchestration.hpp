#pragma once

#include "agent/plan.hpp"
#include "ops/chat/chat.hpp"

namespace korun::ops {

// Has a plan made in the chat's own conversation, and goes on as the user decides.
Result<> orchestrate(Chat& chat, const std::string& task, const Context& context);

// Does the steps in slots, judges them together, and has more planned while something is wrong. Only then does the
// checkout change, as one change that can be undone.
Result<> execute_plan(Chat& chat, const std::string& task, agent::Plan plan, bool asks_each_step,
                      const Context& context);

// Asks the planner, and reads its reply.
Result<agent::Plan> plan_in_chat(Chat& chat, const std::string& prompt, const std::string& attachments,
                                 const Context& context);

// A question of yes or no, in any face; Caller::confirm is empty in one that must not ask for trust.
bool user_agrees(Chat& chat, const std::string& question);

// Tickets need a project that is set up; this offers to do so.
Result<> require_tickets(Chat& chat, const Context& context);

}  // namespace korun::ops
