#pragma once

#include "tickets/store/store.hpp"
#include "workspace/site.hpp"

namespace korun::land {

// Held, shared, by every process that uses the object store or the slots.
inline Path state_lock(const Path& state) { return state / "in-use.lock"; }

// If the disk is nearly full, removes what can be made again: idle slots, then caches and dependency layers. It needs
// no room itself, and passes over what it cannot remove. Call it without holding `state_lock`.
void make_room(const Path& state);

// Shrinks the state folder to `limit` bytes, giving up first what is cheapest to make again: old snapshots and backups,
// slots and caches, dependency layers, the refused candidates of closed tickets, and last the ignored files of all but
// the agent's latest changes. The latest snapshot and all other candidates stay, whatever their size. While another
// process uses the folder, it only does as make_room.
Result<> prune_state(const workspace::Site& site, const tickets::Store& store, double limit);

}  // namespace korun::land
