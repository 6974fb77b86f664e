#include "ops/runs/cycle.hpp"
#include "ops/runs/run_outcome.hpp"
#include "run/queue/discovery.hpp"

namespace korun::ops {

void Cycle::work_queue() {
  const bool is_off = !switched_off().queue.empty();
  const auto worked = is_off ? Result<std::size_t>(0) : runner_->drain();
  const QueueRound round{runner_->finish(worked), worked.value_or(0), is_off};
  const RunResult& result = round.result;
  if (result.error) step("queue", [&] { return std::unexpected(*result.error); });
  if (!result.spent_budget.empty())
    step("queue",
         [&] { return fail("the run's {} budget is spent; start again with --reset-budget", result.spent_budget); });
  note_queue_outcome(round);
  pause_failing_lanes(result);
  notice_why_tickets_wait(result.settled);
  observer().queue_worked(round, context());
}

void Cycle::note_queue_outcome(const QueueRound& round) {
  const RunResult& result = round.result;
  for (const auto& each : result.settled) {
    if (was_closed(each)) closed_.push_back(each.id);
    if (waits_for_input(each)) waiting_.push_back(each.id);
    if (each.how == TicketOutcome::landed) state_.files_changed = true;
  }
  outcome_.progressed = !closed_.empty();
  outcome_.has_more = round.worked > 0 && !result.drained;
  if (round.is_switched_off || result.error) return;
  const queue::Settled* deciding = deciding_ticket(result);
  outcome_.waits_for_input = deciding != nullptr && waits_for_input(*deciding);
  // A discovery ticket that nobody takes must not keep the loop from being idle.
  const bool only_discovery = outcome_.waits_for_input && waiting_.size() == 1 &&
                              queue::is_discovery(project_->store.get(waiting_.front()).value_or(tickets::Ticket()));
  outcome_.is_idle = result.spent_budget.empty() && !is_ide_at_work() && (deciding == nullptr || only_discovery);
}

void Cycle::pause_failing_lanes(const RunResult& result) {
  if (result.lane_troubles.empty() && outcome_.progressed) state_.lane_outages = 0;
  if (result.lane_troubles.empty()) return;
  state_.lanes_paused_until = now() + lane_backoff(state_.lane_outages++);
  step("lanes", [&] { return fail("{}", join(result.lane_troubles, "\n")); });
}

// Once each. A ticket for a person, or for an agent that is not set up, needs no word.
void Cycle::notice_why_tickets_wait(std::vector<queue::Settled> tickets) {
  append(tickets, tickets_with_missing_blockers(project_->store, request_.run.queue.queue));
  for (const auto& each : tickets) {
    const bool is_usual = each.reason == queue::for_a_person || each.reason == queue::needs_agent;
    const std::string text = each.id + ": " + each.reason;
    if (each.how == TicketOutcome::waiting && !is_usual && state_.noticed.insert(text).second) context().notice(text);
  }
}

}  // namespace korun::ops
