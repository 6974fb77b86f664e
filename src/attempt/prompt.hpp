#pragma once

#include "attempt/baseline.hpp"

namespace korun {

// All that a lane is told: the ticket, its failure and the code around it, how to check, and what earlier attempts
// tried. `visible` is the tree that the lane gets.
std::string write_prompt(const Workshop& workshop, const Job& job, const Baseline& baseline, const Tree& visible);

}  // namespace korun
