#pragma once

#include "faces/cli/command.hpp"

namespace korun::cli {

// What the completion scripts call korun with, followed by the words typed so far.
constexpr std::string_view complete_flag = "--complete";

CommandSpec completion_command();
// Prints what the last of `words` may become, one to a line.
void write_completions(const std::vector<CommandSpec>& commands, Strings words);

}  // namespace korun::cli
