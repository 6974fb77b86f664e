#pragma once

#include "agent/knowledge/entries.hpp"

namespace korun::knowledge {

// Such as "FILE FOCUS": its placeholders, in the order in which words fill them.
std::string usage_of(const CustomCommand& command);

// The prompt. Each word of `arguments` fills the next placeholder, or with NAME= before it, that one; the last takes
// all that is left. {{arg}} and $ARGUMENTS are all of `arguments`. An unfilled placeholder is an error.
Result<std::string> expand_command(const CustomCommand& command, std::string_view arguments);

// If `task` is "/NAME ARGUMENTS" for one of `commands`, its prompt; else the task itself, which may start with a path.
Result<std::string> expand_task(const std::vector<CustomCommand>& commands, const std::string& task);

}  // namespace korun::knowledge
