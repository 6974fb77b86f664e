#pragma once

#include "land/landing.hpp"

namespace korun::land {

// A verified candidate that waits to land.
struct PendingLanding {
  const tickets::Ticket& ticket;
  verify::Job job;
  StoredCandidate& stored;
  const Context& context;
  Result<Landing> outcome;
  bool is_settled = false;
};

struct JointLanding {
  std::vector<PendingLanding*> members;  // judged together, if there are two or more
  std::vector<PendingLanding*> others;   // they clash with a member, or need a closer look
  bool landed = false;                   // all members did, and have their outcomes; else none
};

// Each member must turn its own target green alone. The gates then run once, on all of them merged, and all land in one
// step if every member's verdict is done.
Result<JointLanding> land_together(const RunEnv& run_env, const std::vector<PendingLanding*>& all_pending);

}  // namespace korun::land
