#pragma once

#include "faces/cli/command.hpp"

namespace korun {

CommandSpec review_command();

}  // namespace korun
