#pragma once

#include "tickets/store.hpp"
#include "workspace/site.hpp"

namespace korun {

// Held, shared, by every process that uses the object store or the slots.
inline Path state_lock(const Path& state) { return state / "in-use.lock"; }

// Shrinks the state folder to `limit` bytes, giving up first what is cheapest to make again: old snapshots, slots and
// caches, dependency layers, and last the refused candidates of closed tickets. The latest snapshot and all other
// candidates stay, whatever their size. Does nothing while another process uses the folder.
Result<> prune_state(const Site& site, const Store& store, double limit);

}  // namespace korun
