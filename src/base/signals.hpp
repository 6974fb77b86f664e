#pragma once

#include <stop_token>

namespace korun {

// The first interrupt, hang-up or termination signal requests a stop; a second ends the process at once. A closed
// pipe becomes a write error. Call it before any thread starts.
std::stop_token stop_on_signals();

}  // namespace korun
