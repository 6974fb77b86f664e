#pragma once

#include "faces/cli/command.hpp"

namespace korun {

CommandSpec wizard_command();

// On a terminal, in a folder that is no project yet, unless KORU_AUTO_SKIP_WIZARD is set.
void hint_at_wizard(const Path& folder);

}  // namespace korun
