#pragma once

#include "cli/command.hpp"

namespace korun {

CommandSpec ticket_command();

}  // namespace korun
