#pragma once

#include "faces/cli/command.hpp"

namespace korun::cli {

// Prints every command and setting, from the tables that parse them. `all_commands` must give this command too.
CommandSpec reference_command(std::vector<CommandSpec> (*all_commands)());

}  // namespace korun::cli
