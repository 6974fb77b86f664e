#pragma once

#include <mutex>

#include "domain/event.hpp"
#include "land/candidate_store.hpp"
#include "tickets/transitions.hpp"

namespace korun::land {

// A change to the checkout together with what it means for its ticket. After a crash, both happen or neither does.
struct Intent {
  std::string ticket;      // empty for a change that was made in place
  AttemptOutcome outcome;  // landed, accepted or undone
  Patch patch;             // from the checkout as it is now
  StoredCandidate stored;
  Receipt receipt;                 // of a landing
  std::vector<Intent> companions;  // other tickets whose changes `patch` holds too
  bool is_from_backups = false;    // the patch's blobs are there, and not in the store of snapshots
};

// The only way to read or change the user's files. One thread of one process does either at a time, and each first
// finishes or takes back whatever a crash interrupted.
class Checkout {
 public:
  // The references must outlive it. `secrets` are masked in everything made from its snapshots.
  Checkout(const workspace::Site& site, const tickets::Store& store, Strings secrets)
      : site_(site), store_(store), secrets_(std::move(secrets)) {}

  Result<workspace::Snapshot> snapshot(const Context& context) const;
  // To start work from, which a landing checks anyway: the last one, if it is under a second old and nothing has
  // landed.
  Result<workspace::Snapshot> recent_snapshot(const Context& context) const;
  // Empty once it is done. Otherwise it says what stood in the way, and the checkout is as it was; Fault::conflict
  // there means that a file changed meanwhile. An outer error leaves the rest to the next start.
  Result<std::optional<Error>> apply(Intent intent, const Context& context) const;

 private:
  enum class Phase { staging, swapping, reverting, closing };

  Path intent_file(Phase phase) const;
  Result<> advance(Phase from, Phase to) const;
  Result<> recover(const Context& context) const;
  Result<> revert(const Intent& intent, const Context& context) const;
  Result<> close(Intent intent, const Context& context) const;

  const workspace::Site& site_;
  const tickets::Store& store_;
  Strings secrets_;
  mutable std::mutex mutex_;  // guards the three below
  mutable workspace::Tree last_tree_;
  mutable std::optional<workspace::Snapshot> last_;
  mutable Stopwatch since_last_;
};

}  // namespace korun::land
