#pragma once

#include "faces/cli/command.hpp"

namespace korun {

// off, on and status.
std::vector<CommandSpec> kill_switch_commands();

// Makes the commands that set agents or tickets to work refuse to start, and stop, while the switch is set. They then
// exit with 3, as koru's do.
void obey_kill_switch(std::vector<CommandSpec>& commands);

}  // namespace korun
