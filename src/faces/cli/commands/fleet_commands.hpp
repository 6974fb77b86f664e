#pragma once

#include "faces/cli/command.hpp"

namespace korun {

CommandSpec worker_command();
CommandSpec fleet_command();

}  // namespace korun
