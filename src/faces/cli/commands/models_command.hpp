#pragma once

#include "faces/cli/command.hpp"

namespace korun {

CommandSpec models_command();

}  // namespace korun
