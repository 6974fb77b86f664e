#pragma once

#include "workspace/site.hpp"
#include "workspace/tree.hpp"

// The only code that writes to the user's repository, for work.land: commit and branch. It runs no hooks.
namespace korun::workspace {

struct PreparedCommit {
  std::string id;
  std::string parent;  // empty before the first commit
  std::string branch;  // the new branch to make; empty to advance HEAD
};

// A commit of `patch` alone on top of HEAD, which nothing refers to yet. Fault::conflict if the patch cannot be told
// apart from uncommitted work, or lies in a submodule.
Result<PreparedCommit> prepare_commit(const Site& site, const Patch& patch, const std::string& message,
                                      const Scope& scope);
// Points the branch at it. When that is HEAD, it also brings the patch into the index, keeping what is staged there.
// Repeating it changes nothing.
Result<> publish_commit(const Site& site, const PreparedCommit& commit, const Patch& patch, const Scope& scope);

// Empty if there is no such commit.
Result<std::string> resolve_commit(const Repository& repository, const std::string& name, const Scope& scope);
// Only if it still points at the commit, and is not checked out.
Result<> delete_branch(const Repository& repository, const PreparedCommit& commit, const Scope& scope);

}  // namespace korun::workspace
