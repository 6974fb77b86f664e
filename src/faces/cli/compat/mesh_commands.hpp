#pragma once

#include "faces/cli/command.hpp"

namespace korun {

CommandSpec mesh_command();
CommandSpec vision_command();

}  // namespace korun
