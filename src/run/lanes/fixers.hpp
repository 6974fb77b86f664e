#pragma once

#include "domain/target.hpp"
#include "verify/run.hpp"

namespace korun {

// One gate's own fixer, with the files to give it.
struct Fixing {
  const Gate& gate;
  Strings files;

  SlotCommand command(const CommandEnv& command_env) const;
};

// Every fixer in turn, as fixing a finding can leave a file for the formatter.
std::vector<Fixing> fixers_for(const Checks& checks, const Target& target);
// For the changed files that were in shape before, so that layout alone is no reason to refuse a change.
std::vector<Fixing> formatters_for(const Checks& checks, const Repository& repository, const Reports& baseline,
                                   const Patch& patch);

}  // namespace korun
