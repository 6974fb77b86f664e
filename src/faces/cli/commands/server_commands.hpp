#pragma once

#include "faces/cli/command.hpp"

namespace korun {

// mcp-serve, acp and init-ide.
std::vector<CommandSpec> server_commands();
CommandSpec mcp_serve_command(std::string name);

}  // namespace korun
