#pragma once

#include "run/queue/next_step.hpp"
#include "run/queue/queue.hpp"

namespace korun::queue {

// All that working one claimed ticket does to the world.
class TicketRunner {
 public:
  virtual ~TicketRunner() = default;

  // As the ticket is now, without its readiness.
  virtual TicketState state() const = 0;
  virtual Result<Readiness> prepare() = 0;
  // Puts an attempt on the ticket before it starts, so that it counts even if this process dies.
  virtual Result<tickets::AttemptRecord> begin_attempt(const lanes::Lane& lane) = 0;
  // The lane of an attempt that was left in the fleet; null if this run cannot wait for it.
  virtual const lanes::Lane* lane_to_resume(const tickets::AttemptRecord& record) const = 0;
  // Gives the best candidate, and adds to `record` what was spent and the candidates that were stored.
  virtual Result<Candidate> run_attempt(const lanes::Lane& lane, const verify::Baseline& baseline,
                                        tickets::AttemptRecord& record) = 0;
  virtual Result<bool> is_run_budget_spent() = 0;
  // In place of the ticket's last.
  virtual Result<> end_attempt(const tickets::AttemptRecord& record) = 0;
  virtual Result<land::Landing> land(const tickets::AttemptRecord& record) = 0;
  // Gives how many tickets are new; empty if the attempt's change is no longer stored.
  virtual Result<std::optional<std::size_t>> file_proposals(const tickets::AttemptRecord& record) = 0;
  virtual Result<Settled> settle(const steps::Settle& step) = 0;
};

// Takes the steps that next_step gives, until the ticket is settled. An error ends the run.
Result<Settled> work_ticket(TicketRunner& runner, Ladder& ladder, Clock& clock, const Context& context);

}  // namespace korun::queue
