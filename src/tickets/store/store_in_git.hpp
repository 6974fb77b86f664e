#pragma once

#include "workspace/git.hpp"

namespace korun::tickets {

// What git makes of the project's .planfile.

// Quicker than asking git.
bool has_git_folder(const Path& project);

enum class Tracking { ignored, untracked, tracked };
Result<Tracking> tracking_of_store(const workspace::Repository& repository, const Scope& scope);

// On any branch.
Result<bool> was_store_committed(const workspace::Repository& repository, const Scope& scope);

// In a commit, a stash or the index.
Result<bool> is_stored_by_git(const workspace::Repository& repository, const std::string& text, const Scope& scope);

// Why writing its files now would get in git's way; empty if it would not.
Result<std::string> why_store_is_paused(const workspace::Repository& repository, const Scope& scope);

}  // namespace korun::tickets
