#pragma once

#include "domain/target.hpp"
#include "verify/run.hpp"

namespace korun::lanes {

// One gate's own fixer, with the files to give it.
struct Fixing {
  const lang::Gate& gate;
  Strings files;

  workspace::SlotCommand command(const project::CommandEnv& command_env) const;
};

// Every fixer in turn, as fixing a finding can leave a file for the formatter.
std::vector<Fixing> fixers_for(const project::Checks& checks, const Target& target);
// For the changed files that were in shape before, so that layout alone is no reason to refuse a change.
std::vector<Fixing> formatters_for(const project::Checks& checks, const workspace::Repository& repository,
                                   const Reports& baseline, const Patch& patch);

}  // namespace korun::lanes
