#pragma once

#include "land/edit_log.hpp"

namespace korun::land {

// Takes out of a step's patch what another change did to the same files while the step ran.
void leave_out(const Patch& others, Patch& step);

// One change of all the steps, without the edits that others made between them. `before` and `now` are the checkout at
// the start of the turn and at present.
Result<AgentChanges> join_steps(const workspace::Site& site, const std::vector<workspace::InventoryChanges>& steps,
                                const workspace::Tree& before, const workspace::Tree& now, const Scope& scope);

// The agent's change by an edit log of format 1, which holds only the names of edited files and the times of commands.
Result<Patch> patch_of_version_1(const workspace::Site& site, const std::vector<Json>& lines,
                                 const workspace::Tree& now);

}  // namespace korun::land
