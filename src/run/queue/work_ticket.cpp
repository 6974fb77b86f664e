#include "run/queue/work_ticket.hpp"

namespace korun::queue {
namespace {

class StepTaker {
 public:
  // Each step gives how to settle the ticket, or nothing if that has further to go.
  using Next = Result<std::optional<steps::Settle>>;

  StepTaker(TicketRunner& runner, Ladder& ladder, Clock& clock, const Context& context)
      : runner_(runner), ladder_(ladder), clock_(clock), context_(context) {}

  Next take_next() {
    state_ = runner_.state();
    state_.readiness = std::exchange(readiness_, std::nullopt);
    return std::visit([this](const auto& step) { return this->take(step); }, next_step(state_, ladder_, clock_.now()));
  }

 private:
  const tickets::AttemptRecord& last_attempt() const { return state_.history.attempts.back(); }

  Next take(const steps::Prepare&) {
    readiness_ = TRY(runner_.prepare());
    return std::nullopt;
  }

  Next take(const steps::BackOff& step) {
    context_.progress(fmt::format("trying {} again in {}", step.lane->name, format_duration(step.duration)));
    if (!clock_.sleep(step.duration, context_.stop)) return fail(Fault::cancelled, "stopped");
    return std::nullopt;
  }

  Next take(const steps::Attempt& step) {
    tickets::AttemptRecord record = TRY(runner_.begin_attempt(*step.lane));
    return attempt(*step.lane, state_.readiness->baseline, std::move(record));
  }

  Next take(const steps::Resume&) {
    const tickets::AttemptRecord& left = last_attempt();
    if (const lanes::Lane* lane = runner_.lane_to_resume(left)) return attempt(*lane, {}, left);
    TRY(runner_.end_attempt({left.lane, left.model, AttemptOutcome::excused, VerdictCode::stopped,
                             "it was left in a fleet that this run does not use"}));
    return std::nullopt;
  }

  Next take(const steps::Land&) { return act_on(TRY(runner_.land(last_attempt()))); }

  Next take(const steps::FileProposals&) {
    const auto filed = TRY(runner_.file_proposals(last_attempt()));
    if (!filed) return act_on({land::Landing::Ending::outdated, "its change is no longer stored"});
    return steps::Settle{TicketOutcome::completed, tickets::NextStatus::done,
                         "it found " + count_of(*filed, "new ticket"), Receipt::Status::done};
  }

  static Next take(const steps::Settle& step) { return step; }

  Next attempt(const lanes::Lane& lane, const verify::Baseline& baseline, tickets::AttemptRecord record) {
    const auto best = runner_.run_attempt(lane, baseline, record);
    const bool is_spent = best && TRY(runner_.is_run_budget_spent());
    record = after_attempt(std::move(record), best, is_spent);
    TRY(runner_.end_attempt(record));
    if (best) {
      ladder_.note_success(lane);
    } else if (record.code == VerdictCode::lane_unavailable) {
      ladder_.note_trouble(lane, best.error(), clock_.now());
    } else if (runner_.state().is_ours) {
      return std::unexpected(best.error());
    }
    return std::nullopt;
  }

  Next act_on(const land::Landing& landing) {
    const tickets::AttemptRecord& was = last_attempt();
    const auto [record, settle] = after_landing(was, landing);
    if (std::tie(record.outcome, record.code, record.reason) != std::tie(was.outcome, was.code, was.reason))
      TRY(runner_.end_attempt(record));
    return settle;
  }

  TicketRunner& runner_;
  Ladder& ladder_;
  Clock& clock_;
  const Context& context_;
  TicketState state_;
  std::optional<Readiness> readiness_;  // for the very next step
};

}  // namespace

Result<Settled> work_ticket(TicketRunner& runner, Ladder& ladder, Clock& clock, const Context& context) {
  StepTaker taker(runner, ladder, clock, context);
  for (;;) {
    if (const auto settle = TRY(taker.take_next())) return runner.settle(*settle);
  }
}

}  // namespace korun::queue
