#pragma once

#include "faces/cli/command.hpp"
#include "ops/chat/chat.hpp"

namespace korun::cli {

// A chat in plain lines, read from a terminal, until /exit or the end of input.
Result<> run_line_chat(const Invocation& invocation, ops::ChatSetup setup, bool verbose);

}  // namespace korun::cli
