#pragma once

#include "faces/cli/command.hpp"

namespace korun {

// The commands that keep the tickets themselves.
std::vector<CommandSpec> backlog_commands();

}  // namespace korun
