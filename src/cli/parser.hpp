#pragma once

#include "cli/command.hpp"

namespace korun {

// Parses the arguments and runs the command they name. A command whose name starts with dashes is one of koru's modes,
// chosen by that flag wherever it stands.
Result<int> dispatch(const std::vector<CommandSpec>& commands, Strings arguments, std::string_view version,
                     const std::stop_token& stop);

}  // namespace korun
