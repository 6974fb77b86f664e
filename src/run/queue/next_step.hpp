#pragma once

#include <variant>

#include "land/landing.hpp"
#include "run/queue/ladder_state.hpp"
#include "verify/baseline.hpp"

// What to do next with a claimed ticket. These decide and touch nothing; work_ticket acts on them.
namespace korun::queue {

// What takes git and the gates to find out. It is good for one attempt.
struct Readiness {
  std::string checkout_is_elsewhere;  // if set, why no attempt may start, and the rest is not known
  verify::Baseline baseline;
  bool has_verify = false;
  bool run_budget_is_spent = false;
};

struct TicketState {
  bool is_ours = true;  // false once a person has moved it on
  tickets::WorkHistory history;
  Target target;
  bool is_goal = false;
  bool discovers = false;
  Spend budget;
  std::optional<Readiness> readiness;
};

namespace steps {

// Find out the ticket's Readiness.
struct Prepare {};
// Wait for a lane's outage to pass.
struct BackOff {
  const lanes::Lane* lane;
  Duration duration;
};
struct Attempt {
  const lanes::Lane* lane;
};
// Wait for the last attempt, which a runner that was killed left in the fleet.
struct Resume {};
// These two are about the last attempt's change.
struct Land {};
struct FileProposals {};
// Let go of the ticket.
struct Settle {
  TicketOutcome outcome;
  tickets::NextStatus status;
  std::string reason;
  std::optional<Receipt::Status> receipt;
};

}  // namespace steps

using Step = std::variant<steps::Prepare, steps::BackOff, steps::Attempt, steps::Resume, steps::Land,
                          steps::FileProposals, steps::Settle>;

Step next_step(const TicketState& state, const Ladder& ladder, Duration now);

// How an attempt ended, by its best candidate or by the error in its place.
tickets::AttemptRecord after_attempt(tickets::AttemptRecord record, const Result<Candidate>& best,
                                     bool run_budget_is_spent);

struct AfterLanding {
  tickets::AttemptRecord record;
  std::optional<steps::Settle> settle;  // empty if the ticket has further to go
};
AfterLanding after_landing(tickets::AttemptRecord record, const land::Landing& landing);

}  // namespace korun::queue
