#pragma once

#include "run/lanes/attempt.hpp"

namespace korun::lanes {

// Has `reviewer` look at a candidate whose verdict is `done`, each time in a fresh context and a slot whose files are
// thrown away. That verdict either stays or becomes `opinion`; candidate.opinion says what was heard. It fails only if
// it is stopped.
Result<> get_second_opinion(const verify::ProjectEnv& env, const verify::Job& job, const verify::Baseline& baseline,
                            const Lane& reviewer, const AttemptBudget& attempt_budget, Candidate& candidate,
                            const Context& context);

}  // namespace korun::lanes
