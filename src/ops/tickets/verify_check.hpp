#pragma once

#include "project/project.hpp"

namespace korun::ops {

// Fault::bad_input if the shell cannot parse the command, or it names a program that is not installed. It does not run
// the command; what only a run shows is found before the first attempt.
Result<> check_verify_command(const project::Project& project, const std::string& command);

}  // namespace korun::ops
