#pragma once

#include "faces/cli/command.hpp"

namespace korun {

// chat, build, test, lint and fix.
std::vector<CommandSpec> agent_commands();

// KodRun's command lines name no command, or put flags before it: `--model M -- TASK`, `--no-fix test`. Gives them with
// the command first; any other line is left as it is.
Strings with_agent_command_first(Strings arguments);

}  // namespace korun
