#pragma once

#include "project/project.hpp"

namespace korun {

// Finishes or takes back what a killed run left, and reopens stale tickets. Gives a line for each thing that it did or,
// in a dry run, would do.
Result<Strings> heal_project(const Caller& caller, bool dry_run);

}  // namespace korun
