#pragma once

#include "faces/cli/command.hpp"

namespace korun {

// Makes the commands that koru reports as management events post one when they end.
void announce_to_management(std::vector<CommandSpec>& commands);

}  // namespace korun
