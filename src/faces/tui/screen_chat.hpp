#pragma once

#include "ops/chat/chat.hpp"

namespace korun::tui {

// A chat on the full screen, until the user leaves. It takes the place of the caller's sink. Gives the conversation's
// name, or nothing if it is not saved, as nothing was said.
Result<std::string> run_screen_chat(project::Caller caller, ops::ChatSetup setup, bool verbose);

}  // namespace korun::tui
