#pragma once

#include "land/run_env.hpp"
#include "verify/baseline.hpp"

namespace korun::land {

struct Landing {
  enum class Ending {
    landed,      // and its ticket is closed
    not_needed,  // the checkout has been fixed meanwhile
    outdated,    // it conflicts with the checkout as it is now, or is refused there
    refused,     // a worker let it pass, and on the same snapshot it does not
    held,        // it needs a person
    withdrawn,   // someone has moved the ticket on
  };
  Ending ending;
  std::string reason;
  VerdictCode code = VerdictCode::held;  // of the verdict that holds or refuses it, if one does
};

// Why git stands in the way of a change that nobody has accepted; empty if it does not. The checkout may be on another
// branch by now, or a file may be in a stash, which could not be popped over the change.
Result<std::string> obstacle_in_git(const workspace::Site& site, const StoredCandidate& stored, const Scope& scope);

// For a change that its verdict holds. Whoever accepts it must know if it would also discard their uncommitted work.
Result<Landing> hold(const RunEnv& run_env, const Patch& patch, const Verdict& verdict, const Scope& scope);

// Lands one candidate at a time, across threads and processes. If the checkout is not what `stored` was judged
// against, it is merged and judged again, and `stored` is updated. One that a worker made or the user accepted is
// always judged again, and for the second only a refusal stops it. The ticket changes only if it lands.
Result<Landing> land(const RunEnv& run_env, const tickets::Ticket& ticket, verify::Job job, StoredCandidate& stored,
                     AttemptOutcome as, const Context& context);

// Takes back that ticket's change alone. Fault::conflict, naming the file, if it has been built upon.
Result<StoredCandidate> undo_landing(const RunEnv& run_env, const std::string& id, const Context& context);

}  // namespace korun::land
