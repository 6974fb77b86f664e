#pragma once

#include "run/lanes/lane.hpp"
#include "verify/baseline.hpp"

namespace korun::lanes {

struct AttemptBudget {
  std::stop_token spent;  // ends the lane's work; what it has done by then is still judged
  std::function<void(const Spend&)> on_spend;
  std::function<void()> on_taken;  // by a worker; until then the job only waits
};

// In place of the job's own prompt and the bare snapshot.
struct LaneStart {
  std::string prompt;
  Patch patch;  // what is in the slot already, and so part of the candidate
};

// Lets the lane work on the job in a slot, captures what it did, and judges that in another. The lane may answer one
// doubt about its proof, and one objection of a second opinion. It touches neither the checkout nor any ticket. Errors
// with Fault::unavailable and Fault::bad_input are the lane's.
Result<Candidate> attempt(const verify::ProjectEnv& env, const verify::Job& job, const verify::Baseline& baseline,
                          const Lane& lane, const AttemptBudget& attempt_budget, const Context& context);

// The same without the judging. The verdict has a code only if the lane failed or its work cannot be captured.
Result<Candidate> produce_candidate(const verify::ProjectEnv& env, const verify::Job& job,
                                    const verify::Baseline& baseline, const Lane& lane,
                                    const AttemptBudget& attempt_budget, const Context& context,
                                    const LaneStart* start = nullptr);

// `count` attempts at once. The best comes first: by verdict, then by the size of its change.
Result<std::vector<Candidate>> race(const verify::ProjectEnv& env, const verify::Job& job,
                                    const verify::Baseline& baseline, const Lane& lane, int count,
                                    const AttemptBudget& attempt_budget, const Context& context);

// A race that is to be run on another machine.
struct RemoteRace {
  std::string id;  // one that was sent before is waited for, not sent again
  const verify::Job& job;
  std::string lane;
  int count = 1;
  Strings tags;                     // that the machine must have
  std::function<bool()> is_wanted;  // asked now and then; once it is not, Fault::conflict
};

// As `race`, but a verdict only nominates its candidate.
using Dispatch = std::function<Result<std::vector<Candidate>>(const RemoteRace&, const AttemptBudget&, const Context&)>;

}  // namespace korun::lanes
