#pragma once

#include "tickets/store/store.hpp"
#include "workspace/git.hpp"

namespace korun::tickets {

// Tickets travel through git, and some act outside the sandbox or switch gates off. Trust in a project covers only
// those that it had then, and those that were written on this machine.

// Whether it acts outside the sandbox, or has a waiver.
bool needs_trust(const Ticket& ticket);

// Where the trusted tickets are recorded.
Path trusted_commands_file(const Path& project);

// Trust in a command is not trust to run it again whenever git brings back an earlier sprint file.
Result<> note_reopened_by_git(const Path& project, const Strings& ids);

// Tells where such tickets have come from. For one thread at a time.
class CommandOrigin {
 public:
  // `store` must outlive it.
  CommandOrigin(Path project, const Store& store) : project_(std::move(project)), store_(store) {}

  // False if its command came with a commit that was not made in this repository, or if git cannot show that it did
  // not, and the user has not trusted it since.
  Result<bool> is_trusted(const Ticket& ticket, const Scope& scope);
  // As they are now.
  Result<> trust(const std::vector<Ticket>& tickets) const;

 private:
  Result<std::string> fingerprint_of(const Ticket& ticket) const;

  Path project_;
  const Store& store_;
  std::optional<workspace::Repository> repository_;
  std::optional<std::string> ignored_at_;  // the version of git's index, if git ignored the store then
};

}  // namespace korun::tickets
