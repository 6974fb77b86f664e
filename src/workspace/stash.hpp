#pragma once

#include "workspace/git.hpp"
#include "workspace/tree.hpp"

namespace korun::workspace {

// `git stash pop` refuses to touch a file that has changed since, so these must not be written while they are stashed.

struct StashedFile {
  std::string path;    // from the repository's root
  std::string before;  // git's blob in the commit that the stash was made on; empty if it had none
  std::string after;
  Time time;
};

// Those of the latest ten stashes, untracked ones too.
Result<std::vector<StashedFile>> stashed_files(const Repository& repository, const Scope& scope);

// The first of the patch's files that a stash has taken out of the checkout since that time; empty if there is none.
Result<std::string> first_stashed_file(const Repository& repository, const Patch& patch, Time since,
                                       const Scope& scope);

}  // namespace korun::workspace
