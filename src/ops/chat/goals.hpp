#pragma once

#include "ops/chat/chat.hpp"

namespace korun::ops {

// "TEXT [--verify COMMAND] [--budget TOKENS]", in any order of the flags, as a goal for the queue of that name.
Result<tickets::Ticket> goal_from(const std::string& words, const std::string& queue, const Secrets& secrets);
// Works the tickets of one queue with the chat's model, and says what the user can do about those that do not land.
Result<> work_queue_in_chat(Chat& chat, const std::string& queue, const Context& context);
// Empty if all of that queue's are finished.
Result<std::optional<tickets::Ticket>> unfinished_in(const tickets::Store& store, const std::string& queue);

Result<> goal_command(Chat& chat, const std::string& arguments, const Context& context);

}  // namespace korun::ops
