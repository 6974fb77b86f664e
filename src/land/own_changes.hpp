#pragma once

#include "land/edit_log.hpp"
#include "land/run_env.hpp"

namespace korun::land {

// Changes that the built-in agent made in the checkout itself, with no ticket. The latest hundred can be undone.

struct OwnChange {
  std::string candidate;  // its id in the CandidateStore
  std::string title;
  bool undone = false;
  bool only_caches = false;  // as a run of the tests leaves; it is undone and redone with the change before it
};

// Those that stand, the oldest first; then those that were undone, the next to redo first.
Result<std::vector<OwnChange>> own_changes(const Path& state);
// Stores what the edit log shows, with the verdict of `candidate`, and removes the log. The id is empty if its steps
// show nothing.
Result<StoredCandidate> keep_own_change(const RunEnv& run_env, EditLog& edit_log, Candidate candidate,
                                        const Context& context);
// The same for work whose process died.
Result<> salvage_own_changes(const RunEnv& run_env, const Context& context);
// For changes that undo cannot take back: writes out the files as they were, and says where, after `why`.
Result<> rescue_and_say(const workspace::Site& site, const Patch& patch, const std::string& why,
                        const Context& context);

// Keeps a change that is not in the checkout as the next to be redone.
Result<> offer_own_change(const workspace::Site& site, const Candidate& candidate, const std::string& title);

// All that a person would want named of a change, which is all but the caches of tools.
Patch without_caches(const workspace::Site& site, Patch patch, Patch ignored,
                     const workspace::PermissionChanges& permissions = {});

enum class Direction { undo, redo };
// Takes back the latest change that stands, or puts back the one that was last taken back.
Result<std::pair<OwnChange, Patch>> undo_or_redo(const RunEnv& run_env, Direction direction, const Context& context);

// Removes the backups that no change needs. With `is_short_of_room`, only the latest ten changes need theirs.
// Nobody else may be using the state folder.
Result<> prune_backups(const Path& state, bool is_short_of_room);

}  // namespace korun::land
