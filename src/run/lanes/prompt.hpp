#pragma once

#include "run/lanes/lane.hpp"
#include "verify/baseline.hpp"

namespace korun::lanes {

constexpr std::string_view auto_repair_rule =
    "AUTO-REPAIR MODE: this ticket is critical or holds up others. Fix it now with the means you have, and ask a "
    "person only if nothing else will do.";

// All that a lane is told: the ticket, its failure and the code around it, how to check, and what earlier attempts
// tried. `visible` is the tree that the lane gets.
std::string write_prompt(const verify::ProjectEnv& env, const verify::Job& job, const verify::Baseline& baseline,
                         const workspace::Tree& visible);
FaultOutline outline_fault(const verify::ProjectEnv& env, const verify::Job& job, const verify::Baseline& baseline,
                           const workspace::Tree& visible);

// Two sections of that prompt.
std::string write_ticket(const verify::Job& job);
std::string what_fails(const verify::ProjectEnv& env, const verify::Job& job, const verify::Baseline& baseline);

// The verdict's reason, its lines or failures, and what to do about them.
std::string objection_text(const Verdict& verdict);
// For a lane that goes on from its own change.
std::string write_revision_prompt(const verify::ProjectEnv& env, const verify::Job& job,
                                  const verify::Baseline& baseline, const std::string& diff, const Verdict& verdict);

}  // namespace korun::lanes
