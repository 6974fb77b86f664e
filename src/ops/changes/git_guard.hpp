#pragma once

#include "project/project.hpp"
#include "util/os/environment.hpp"

// A script or an agent that runs outside the sandbox finds korun first on its PATH, under the name git. That holds it
// to the policy even where its text does not show what it does. It is a guard rail: /usr/bin/git goes round it.
namespace korun::ops {

// This process's environment with the guard in place.
Result<Environment> guarded_environment(const project::Project& project);

// Refuses what the policy forbids in the guarded project's repository, and otherwise becomes the real git.
Error become_guarded_git(const Strings& arguments);

}  // namespace korun::ops
