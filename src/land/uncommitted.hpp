#pragma once

#include "verify/project_env.hpp"

namespace korun::land {

// Says how the patch would discard work that exists only in the checkout; empty if it would not. That is any line that
// the user has written since the last commit and the patch removes or rewrites, and any that they have removed and the
// patch puts back. A lane cannot tell such an edit from a bug. Up to `tolerated` lines of a file do not count.
Result<std::string> discarded_work(const verify::ProjectEnv& env, const Patch& patch, const Scope& scope,
                                   std::size_t tolerated = 0);

// Remembers the lines of a change that korun is about to land, which are uncommitted and yet not the user's.
Result<> note_landed_lines(const workspace::Site& site, const Patch& patch, const Scope& scope);

}  // namespace korun::land
