#pragma once

#include "domain/event.hpp"
#include "tickets/store/store.hpp"

namespace korun::queue {

// Reopens the tickets in progress whose lease has run out, or that started over `stale_after` ago, unless that is zero.
// A ticket that a running korun has is never stale.
Result<Strings> release_stale(const Path& state, const tickets::Store& store, Duration stale_after,
                              const Context& context);

}  // namespace korun::queue
