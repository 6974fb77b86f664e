#pragma once

#include "ops/chat/chat.hpp"

// Goals and commands that come round on a schedule while a chat is open. They are kept in the state folder.
namespace korun::ops {

Result<> loop_command(Chat& chat, const std::string& arguments, const Context& context);
// Schedules those that were set earlier, and says so. Times that were missed are not made up for.
Result<> resume_loops(Chat& chat);

}  // namespace korun::ops
