#pragma once

#include "util/os/environment.hpp"

namespace korun {

// Makes this process that program, with the terminal and signals as a shell would give them. Returns only on failure.
Error replace_process(const Path& program, const Strings& argv, const Environment& environment, const Path& cwd);

}  // namespace korun
