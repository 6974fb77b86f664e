#pragma once

#include "attempt/workshop.hpp"

namespace korun {

// Says how the patch would discard work that exists only in the checkout; empty if it would not. A fix may well change
// a few uncommitted lines of code, but a lane cannot tell such work from the rest, and may tidy it away.
Result<std::string> discarded_work(const Workshop& workshop, const Patch& patch, const Scope& scope);

}  // namespace korun
