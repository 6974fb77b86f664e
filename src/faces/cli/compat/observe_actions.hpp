#pragma once

#include "faces/cli/command.hpp"

namespace korun {

// The subcommands of `observe`, but for `trace`.
std::vector<CommandSpec> observe_actions();

}  // namespace korun
