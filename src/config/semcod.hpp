#pragma once

#include "util/formats/json.hpp"
#include "util/os/files.hpp"

namespace korun::config {

// The tools of koru's family, as a list of {id, role, command_hint, available, via, command, config_present}. Looks at
// PATH and pyproject.toml, and runs nothing. koru and planfile are always available, as this program is both.
Json detect_semcod_tools(const Path& project);

}  // namespace korun::config
