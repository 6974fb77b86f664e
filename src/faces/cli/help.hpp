#pragma once

#include "faces/cli/command.hpp"

namespace korun::cli {

// The top of `korun --help`: the everyday commands, and where to find the others.
std::string help_overview(const std::vector<CommandSpec>& commands);

// `korun help`. `all_commands` must give this command too.
CommandSpec help_command(std::vector<CommandSpec> (*all_commands)());

}  // namespace korun::cli
