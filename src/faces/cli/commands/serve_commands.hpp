#pragma once

#include "faces/cli/command.hpp"
#include "ops/setup/wizard.hpp"

namespace korun {

// serve, local-serve, api and --watch.
std::vector<CommandSpec> serve_commands();

CommandSpec watch_command();

// The dashboard on loopback, opened at its wizard.
Result<int> serve_wizard(const Invocation& invocation, WizardSetup setup, int port, bool opens_browser);

}  // namespace korun
