#pragma once

#include "workspace/site.hpp"
#include "workspace/tree.hpp"

namespace korun::workspace {

// The paths that differ between two commits.
Result<Strings> paths_between(const Repository& repository, const std::string& from, const std::string& to,
                              const Scope& scope);

// What a snapshot would hold if that commit were checked out, given `now`, a snapshot of the checkout. Submodules, and
// the files that `stays` names, remain as they are. With no commit, it is empty.
Result<Tree> tree_at_commit(const Site& site, const std::string& commit, const Tree& now,
                            const std::function<bool(std::string_view)>& stays, const Scope& scope);

}  // namespace korun::workspace
