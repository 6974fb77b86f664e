#pragma once

#include "faces/cli/command.hpp"

namespace korun {

CommandSpec starter_command();
CommandSpec knowledge_command();

}  // namespace korun
