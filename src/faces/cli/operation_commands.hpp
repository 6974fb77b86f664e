#pragma once

#include "faces/cli/command.hpp"
#include "ops/operation.hpp"

namespace korun::cli {

// Adds a command for each operation that declares one. One of several words goes into the group that its first words
// name, which is made if `commands` lacks it.
void add_operation_commands(std::vector<CommandSpec>& commands, const ops::Operations& operations);

// The parameter must have flags, and a member of a type that an Option can point to.
Option option_for(const ops::Parameter& parameter);

}  // namespace korun::cli
