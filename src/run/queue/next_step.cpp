#include "run/queue/next_step.hpp"

#include "run/queue/budget.hpp"

namespace korun::queue {
namespace {

// So that a ticket whose attempts are all cut short by something else still comes to an end.
constexpr int max_excused = 10;

steps::Settle wait_because(std::string reason) {
  return {TicketOutcome::waiting, tickets::NextStatus::queued, std::move(reason)};
}

steps::Settle block_because(std::string reason) {
  return {TicketOutcome::blocked, tickets::NextStatus::blocked, std::move(reason), Receipt::Status::refused};
}

steps::Settle close_because(std::string reason) {
  return {TicketOutcome::obsolete, tickets::NextStatus::done, std::move(reason), Receipt::Status::done};
}

// It may be this run's, or that of one that was killed before it could act on it.
std::optional<Step> follow_up(const tickets::AttemptRecord& last, bool discovers) {
  using enum AttemptOutcome;
  if (!last.job.empty()) return steps::Resume();
  if (last.outcome == asked) return steps::Settle{TicketOutcome::asking, tickets::NextStatus::asking, last.reason};
  if (last.code == VerdictCode::kills_workers) return block_because(last.reason);
  if (last.outcome == verified && discovers) return steps::FileProposals();
  if (last.outcome == verified || last.outcome == review) return steps::Land();
  return std::nullopt;
}

// Empty if there is work to do.
std::optional<steps::Settle> without_work(const TicketState& state, const Readiness& ready) {
  const std::string target = describe(state.target);
  const auto cancel = [&](const char* why) {
    return steps::Settle{TicketOutcome::obsolete, tickets::NextStatus::canceled, target + why,
                         Receipt::Status::obsolete};
  };
  switch (ready.baseline.state) {
    case verify::Baseline::State::green:
      return close_because(target + " is green already");
    case verify::Baseline::State::obstructed:
      return steps::Settle{TicketOutcome::deferred, tickets::NextStatus::queued,
                           "another failure keeps " + target + " from running"};
    case verify::Baseline::State::flaky:
      return cancel(" is flaky, and gets a ticket as such");
    case verify::Baseline::State::gone:
      return cancel(" no longer exists");
    case verify::Baseline::State::workable:
      break;
  }
  if (!ready.baseline.obstacle.empty()) return block_because(ready.baseline.obstacle);
  if (state.is_goal && ready.has_verify && ready.baseline.red.empty()) return close_because("its check passes already");
  return std::nullopt;
}

}  // namespace

Step next_step(const TicketState& state, const Ladder& ladder, Duration now) {
  const tickets::WorkHistory& history = state.history;
  const std::size_t tried = history.attempts.size() - history.round_start;
  if (!state.is_ours)
    return steps::Settle{TicketOutcome::obsolete, tickets::NextStatus::queued, "the ticket was changed meanwhile"};
  if (auto step = tried > 0 ? follow_up(history.attempts.back(), state.discovers) : std::nullopt)
    return *std::move(step);

  if (!state.readiness) return steps::Prepare();
  const Readiness& ready = *state.readiness;
  if (!ready.checkout_is_elsewhere.empty()) return wait_because(ready.checkout_is_elsewhere);
  if (auto settle = without_work(state, ready)) return *std::move(settle);

  const auto [lane, waits_for, not_before] = ladder.next(history, ready.baseline.red, state.is_goal);
  const std::string last_reason = history.attempts.empty() ? "" : history.attempts.back().reason;
  if (lane == nullptr && !waits_for.empty()) return wait_because(waits_for);
  if (lane == nullptr || history.excused() >= max_excused)
    return block_because(fmt::format("after {}, {}", count_of(tried, "attempt"), last_reason));
  if (const auto limit = reached_limit(history.spend(), state.budget); !limit.empty())
    return block_because(fmt::format("its {} budget is spent; in the last attempt, {}", limit, last_reason));
  if (ready.run_budget_is_spent) return wait_because("the run's budget is spent");
  if (now < not_before) return steps::BackOff{lane, not_before - now};
  return steps::Attempt{lane};
}

tickets::AttemptRecord after_attempt(tickets::AttemptRecord record, const Result<Candidate>& best,
                                     bool run_budget_is_spent) {
  using enum AttemptOutcome;
  record.job.clear();
  if (!best) {
    const bool is_lanes = best.error().fault == Fault::unavailable || best.error().fault == Fault::bad_input;
    record.outcome = excused;
    record.code = is_lanes ? VerdictCode::lane_unavailable : VerdictCode::stopped;
    record.reason = best.error().message;
    return record;
  }
  const Permit permit = best->verdict.permit(Requester::lane);
  record.model = best->model;
  record.outcome = !best->question.empty()      ? asked
                   : permit == Permit::verified ? verified
                   : permit == Permit::hold     ? review
                                                : refused;
  record.code = best->verdict.code;
  record.reason = best->question.empty() ? best->verdict.reason : best->question;
  // Work that the run's budget cut short says nothing about the lane.
  if (record.outcome == refused && run_budget_is_spent)
    std::tie(record.outcome, record.code) = std::pair(excused, VerdictCode::stopped);
  return record;
}

AfterLanding after_landing(tickets::AttemptRecord record, const land::Landing& landing) {
  const auto ended = [&](AttemptOutcome outcome, VerdictCode code) {
    std::tie(record.outcome, record.code, record.reason) = std::tuple(outcome, code, landing.reason);
    return record;
  };
  switch (landing.ending) {
    case land::Landing::Ending::landed:
      return {record, steps::Settle{TicketOutcome::landed, tickets::NextStatus::done, landing.reason}};
    case land::Landing::Ending::withdrawn:
      return {record, steps::Settle{TicketOutcome::obsolete, tickets::NextStatus::queued, landing.reason}};
    case land::Landing::Ending::held:
      return {
          ended(AttemptOutcome::review, landing.code),
          steps::Settle{TicketOutcome::review, tickets::NextStatus::review, landing.reason, Receipt::Status::review}};
    case land::Landing::Ending::refused:
      return {ended(AttemptOutcome::refused, landing.code)};
    case land::Landing::Ending::not_needed:
      return {ended(AttemptOutcome::excused, VerdictCode::checkout_moved), close_because(landing.reason)};
    case land::Landing::Ending::outdated:
      break;
  }
  return {ended(AttemptOutcome::excused, VerdictCode::checkout_moved)};
}

}  // namespace korun::queue
