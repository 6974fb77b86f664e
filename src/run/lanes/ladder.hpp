#pragma once

#include "run/lanes/lane.hpp"

namespace korun::lanes {

// The lanes to try, cheapest first: work.ladder, or else the fixers, each configured lane, and builtin if a model is
// set. Only when there is neither lane nor model does it look for one on this machine. A model that is named but
// cannot be used is an error.
Result<std::vector<Lane>> build_ladder(const config::Settings& settings, const project::Checks& checks,
                                       const Scope& scope);

}  // namespace korun::lanes
