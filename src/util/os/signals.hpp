#pragma once

#include <functional>
#include <stop_token>

namespace korun {

// The first interrupt, hang-up or termination signal requests a stop; a second ends the process at once. A closed
// pipe becomes a write error. Call it before any thread starts.
std::stop_token stop_on_signals();

// An interrupt goes to `take` first, on another thread, and counts only if that returns false. Empty to end this.
void divert_interrupts(std::function<bool()> take);
// Called before a second signal ends the process.
void before_forced_exit(void (*tidy)());

}  // namespace korun
