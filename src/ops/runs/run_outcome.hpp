#pragma once

#include "ops/runs/work.hpp"

namespace korun::ops {

bool was_closed(const queue::Settled& settled);
// A person or an agent has the next move.
bool waits_for_input(const queue::Settled& settled);

// The ticket that says how a run ended: the last one if it was cut short, and else one that it left open, a command
// that could not be run before any that waits for input. Null if there is none, so that the queue is idle.
const queue::Settled* deciding_ticket(const RunResult& result);

}  // namespace korun::ops
