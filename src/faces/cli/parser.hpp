#pragma once

#include "faces/cli/command.hpp"

namespace korun::cli {

// Runs the command that `arguments` name. One named with dashes, such as --init, is a mode: it is chosen by that flag,
// the first in `commands` winning. The one with no name runs when nothing else is named. Help leaves out
// options that have no help text.
Result<int> dispatch(const std::vector<CommandSpec>& commands, Strings arguments, const std::stop_token& stop);

// Every spelling of its flags.
Strings flags_of(const CommandSpec& command);

}  // namespace korun::cli
