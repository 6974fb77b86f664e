#pragma once

#include "tickets/store/store.hpp"

namespace korun::tickets {

// Ids that wait for each other, with the first repeated at the end; empty if no such ring can be reached from `starts`.
Strings find_cycle(const std::vector<Ticket>& tickets, const Strings& starts);

// For after tickets were removed: others stop waiting for them, or they would wait for ever. An id that is in the store
// again stays. Gives the tickets that were waiting.
Result<Strings> unlink_removed(Transaction& all, const Strings& ids);

struct MissingBlocker {
  Ticket ticket;
  std::string blocker;
};

// The open tickets of the current sprint that wait for an id that no ticket has, as after an edit by hand.
Result<std::vector<MissingBlocker>> missing_blockers(const Store& store, const std::string& queue);

}  // namespace korun::tickets
