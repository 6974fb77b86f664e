#pragma once

#include "project/project.hpp"

namespace korun::ops {

// Finishes or takes back what a killed run left, and reopens stale tickets. Gives a line for each thing that it did or,
// in a dry run, would do.
Result<Strings> heal_project(const project::Caller& caller, bool dry_run);

}  // namespace korun::ops
