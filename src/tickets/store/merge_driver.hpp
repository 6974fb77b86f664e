#pragma once

#include "workspace/git.hpp"

namespace korun::tickets {

// Two clones add their tickets at the same place of a sprint file, and may give them one id. So git has korun merge
// these files, ticket by ticket.

constexpr std::string_view merge_driver_flag = "--merge-tickets";

// In the repository's own config and info/attributes, neither of which git tracks.
Result<> install_merge_driver(const workspace::Repository& repository, const Scope& scope);

// `arguments` are git's: the base, our and their version, and the file's path. Leaves the result in ours. After an
// error that is untouched, and git merges by lines.
Result<> run_merge_driver(const Strings& arguments);

}  // namespace korun::tickets
