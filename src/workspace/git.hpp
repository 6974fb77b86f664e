#pragma once

#include "util/process/process.hpp"

namespace korun::workspace {

struct GitCall {
  Strings arguments;
  std::string input;
  Environment environment;  // added to the user's
  int highest_good_code = 0;
  std::size_t output_limit = unlimited_output;
};

// Runs git in `folder`, free of any variable that would point it elsewhere, and without refreshing the index.
Result<Exit> run_git(const Path& folder, const GitCall& call, const Scope& scope);
// Its output, trimmed.
Result<std::string> ask_git(const Path& folder, const GitCall& call, const Scope& scope);

// The user's repository, around a project that may be one of its subfolders.
struct Repository {
  Path root;
  Path project;
  std::string prefix;  // the project relative to the root, ending in a slash unless empty
  Path git_folder;
  Path common_git_folder;  // differs in a linked worktree

  // The merge, rebase, bisect or the like that is in progress; empty if none is.
  Result<std::string> operation() const;
  // An error, naming the remedy, during one: its end would absorb or discard a landed change.
  Result<> require_at_rest() const;
  // Its name, or "a detached HEAD".
  Result<std::string> branch(const Scope& scope) const;

  // These change whenever git's index does, and whenever HEAD moves. They run nothing.
  std::string index_version() const;
  std::string head_version() const;
  // Gives a git that is writing the checkout a few seconds to end. False if it has not.
  bool wait_for_git() const;
};

Result<Repository> find_repository(const Path& project);

}  // namespace korun::workspace
