#include "run/executors/lane_executor.hpp"

#include "land/landing_queue.hpp"
#include "run/queue/discovery.hpp"
#include "run/queue/filing.hpp"
#include "run/queue/ticket_job.hpp"
#include "tickets/goal.hpp"
#include "util/core/hash.hpp"

namespace korun {
namespace {

using How = TicketOutcome;
using Ended = AttemptOutcome;
// Empty while the ticket has further to go.
using Step = Result<std::optional<Settled>>;

constexpr int max_excused = 10;

Ended ending_for(const Candidate& candidate) {
  if (!candidate.question.empty()) return Ended::asked;
  if (candidate.verdict.is_done()) return Ended::verified;
  return candidate.verdict.permit(Requester::lane) == Permit::hold ? Ended::review : Ended::refused;
}

// Empty while it is on the branch where the run began. Elsewhere a ticket's target may be green, or not exist.
Result<std::string> why_checkout_is_elsewhere(const RunEnv& run_env, const Scope& scope) {
  const Repository& repository = run_env.env.site.repository;
  if (const std::string operation = TRY(repository.operation()); !operation.empty())
    return fmt::format("a git {} is in progress", operation);
  const std::string branch = TRY(repository.branch(scope));
  return branch == run_env.branch
             ? ""
             : fmt::format("this run began on {}, and the checkout is on {} now", run_env.branch, branch);
}

class TicketRun {
 public:
  TicketRun(const RunEnv& run_env, Ladder& ladder, RunBudget& run_budget, LandingQueue& line, const Dispatch& dispatch,
            Claim& claim, const Context& context)
      : run_env_(run_env),
        site_(run_env.env.site),
        ladder_(ladder),
        run_budget_(run_budget),
        line_(line),
        dispatch_(dispatch),
        claim_(claim),
        context_(context) {}

  Result<Settled> run() {
    for (;;) {
      const Flaky flaky = run_env_.env.memory.flaky();
      auto settled = TRY(step());
      if (run_env_.env.memory.flaky() != flaky) TRY(file_flaky_tests());
      if (!settled) continue;
      settled->spend = spend_;
      return *std::move(settled);
    }
  }

 private:
  Spend budget() const {
    Spend budget = run_env_.settings.ticket_budget;
    if (const auto tokens = goal_tokens(claim_.ticket()); tokens > 0) budget.tokens = tokens;
    return budget;
  }

  Step step() {
    if (!claim_.still_ours()) return rest(How::obsolete, NextStatus::queued, "the ticket was changed meanwhile");
    const WorkHistory history = WorkHistory::of(claim_.ticket());
    const Job job = TRY(job_for(run_env_, claim_.ticket(), context_));
    if (history.attempts.size() > history.round_start) {
      if (!history.attempts.back().job.empty()) return pick_up(job, history);
      if (auto settled = TRY(follow_up(job, history.attempts.back()))) return settled;
      if (history.attempts.back().outcome == Ended::verified || history.attempts.back().outcome == Ended::review)
        return std::nullopt;
    }
    if (const std::string elsewhere = TRY(why_checkout_is_elsewhere(run_env_, context_)); !elsewhere.empty())
      return rest(How::waiting, NextStatus::queued, elsewhere);
    const Baseline baseline = TRY(take_baseline(run_env_.env, job, context_));
    if (baseline.state != Baseline::State::workable) return without_work(job, baseline.state);
    if (!baseline.obstacle.empty()) return block(baseline.obstacle);
    const bool is_goal = goal_tokens(claim_.ticket()) > 0;
    if (is_goal && !job.verify.empty() && baseline.red.empty())
      return close_unworked(NextStatus::done, Receipt::Status::done, "its check passes already");
    const auto [lane, waits_for] = ladder_.next(history, baseline.red, is_goal);
    const std::string last_reason = history.attempts.empty() ? "" : history.attempts.back().reason;
    if (lane == nullptr && !waits_for.empty()) return rest(How::waiting, NextStatus::queued, waits_for);
    if (lane == nullptr || history.excused() >= max_excused) {
      return block(
          fmt::format("after {}, {}", count_of(history.attempts.size() - history.round_start, "attempt"), last_reason));
    }
    if (const auto limit = reached_limit(history.spend(), budget()); !limit.empty()) {
      return block(fmt::format("its {} budget is spent; in the last attempt, {}", limit, last_reason));
    }
    if (!TRY(run_budget_.add()).empty()) return rest(How::waiting, NextStatus::queued, "the run's budget is spent");
    // The attempt is on the ticket before it starts, so that it counts even if this process dies.
    // The fixers may rewrite a test that is at fault, which is allowed only because they are known to be the fixers.
    const bool is_sent = dispatch_ && !(lane->mechanical && job.rules.edits_tests);
    const AttemptRecord record{.lane = lane->name, .model = lane->model, .job = is_sent ? random_hex(12) : ""};
    TRY(claim_.update([&](Ticket&, WorkHistory& stored) { stored.attempts.push_back(record); }));
    return follow_up(job, TRY(try_lane(job, baseline, *lane, history, record)));
  }

  // Goes on with an attempt that a runner left in the fleet when it was killed.
  Step pick_up(const Job& job, WorkHistory history) {
    AttemptRecord record = history.attempts.back();
    history.attempts.pop_back();
    const auto lane = std::ranges::find(ladder_.lanes(), record.lane, &Lane::name);
    if (dispatch_ && lane != ladder_.lanes().end())
      return follow_up(job, TRY(try_lane(job, {}, *lane, history, record)));
    record = {record.lane, record.model, Ended::excused, VerdictCode::stopped,
              "it was left in a fleet that this run does not use"};
    TRY(end_attempt(record));
    return std::nullopt;
  }

  Result<std::vector<Candidate>> run_lane(const Job& job, const Baseline& baseline, const Lane& lane,
                                          const std::string& remote_id, const AttemptBudget& attempt_budget) const {
    const int count = lane.mechanical ? 1 : run_env_.settings.candidates;
    if (remote_id.empty()) return race(run_env_.env, job, baseline, lane, count, attempt_budget, context_);
    RemoteRace remote{remote_id, job, lane.name, count};
    for (const auto& label : claim_.ticket().labels) {
      if (lower(label).starts_with("needs:")) remote.tags.push_back(label.substr(6));
    }
    remote.is_wanted = [&] {
      const auto ticket = run_env_.store.get(job.ticket);
      return ticket ? ticket->status == Status::in_progress : ticket.error().fault != Fault::missing;
    };
    return dispatch_(remote, attempt_budget, context_);
  }

  // `history` is as it was before this attempt.
  Result<AttemptRecord> try_lane(Job job, const Baseline& baseline, const Lane& lane, const WorkHistory& history,
                                 AttemptRecord record) {
    job.number = static_cast<std::size_t>(history.spent_on(lane.name));
    context_.emit(events::AttemptStarted{.name = job.title, .lane = lane.name, .number = job.number + 1});
    const auto candidates = [&] {
      Meter meter(claim_, history.spend(), budget(), run_budget_);
      if (record.job.empty()) meter.start_clock();
      const AttemptBudget attempt_budget{meter.spent(), [&](const Spend& more) { meter.add(more); },
                                         [&] { meter.start_clock(); }};
      auto raced = run_lane(job, baseline, lane, std::exchange(record.job, ""), attempt_budget);
      record.spend = meter.total();
      return raced;
    }();
    spend_ += record.spend;
    if (!candidates) return excuse(record, lane, candidates.error());
    ladder_.note_success(lane);
    for (const auto& each : *candidates)
      record.candidates.push_back(TRY(store_candidate(site_.state, {.candidate = each, .branch = run_env_.branch})).id);
    const Candidate& best = candidates->front();
    record.model = best.model;
    record.outcome = ending_for(best);
    record.code = best.verdict.code;
    record.reason = best.question.empty() ? best.verdict.reason : best.question;
    // Work that the run's budget cut short says nothing about the lane.
    if (record.outcome == Ended::refused && !TRY(run_budget_.add()).empty())
      std::tie(record.outcome, record.code) = std::pair(Ended::excused, VerdictCode::stopped);
    TRY(end_attempt(record));
    return record;
  }

  Result<AttemptRecord> excuse(AttemptRecord record, const Lane& lane, const Error& error) {
    const bool of_lane = error.fault == Fault::unavailable || error.fault == Fault::bad_input;
    record.outcome = Ended::excused;
    record.code = of_lane ? VerdictCode::lane_unavailable : VerdictCode::stopped;
    record.reason = error.message;
    TRY(end_attempt(record));
    if (!of_lane) return claim_.still_ours() ? Result<AttemptRecord>(std::unexpected(error)) : record;
    if (const auto pause = ladder_.note_trouble(lane, error)) {
      context_.progress(fmt::format("trying {} again in {}", lane.name, format_duration(*pause)));
      sleep_for(*pause, context_.stop);
    }
    return record;
  }

  Result<> end_attempt(const AttemptRecord& record) {
    TRY(claim_.update([&](Ticket&, WorkHistory& stored) {
      if (!stored.attempts.empty()) stored.attempts.back() = record;
    }));
    context_.emit(events::AttemptEnded{
        .lane = record.lane, .outcome = record.outcome, .code = record.code, .reason = record.reason});
    return {};
  }

  // Acts on an attempt's outcome, whether it is this run's or that of one that was killed before it could.
  Step follow_up(const Job& job, AttemptRecord record) {
    if (record.outcome == Ended::asked) return rest(How::asking, NextStatus::asking, record.reason);
    if (record.code == VerdictCode::kills_workers) return block(record.reason);
    if (record.outcome != Ended::verified && record.outcome != Ended::review) return std::nullopt;
    auto stored = load_candidate(site_.state, record.candidates.empty() ? "" : record.candidates.front());
    Landing landing{Landing::Ending::outdated, "its change is no longer stored"};
    if (!stored && stored.error().fault != Fault::missing) return std::unexpected(stored.error());
    // A person decides by the reason, so a worker's must not stand.
    const bool is_nominated = stored && !stored->candidate.worker.empty() && !job.discovers;
    if (stored && record.outcome == Ended::review && !is_nominated) return hold(job, *stored, record.reason);
    if (stored && job.discovers) return file_discoveries(*stored);
    if (stored) landing = TRY(line_.land(claim_.ticket(), job, *stored, context_));
    if (landing.ending == Landing::Ending::landed) return rest(How::landed, NextStatus::done, landing.reason);
    if (landing.ending == Landing::Ending::withdrawn) return rest(How::obsolete, NextStatus::queued, landing.reason);
    const bool held = landing.ending == Landing::Ending::held;
    record.outcome = held ? Ended::review : Ended::excused;
    record.code = held ? VerdictCode::held : VerdictCode::checkout_moved;
    if (held && is_nominated && !stored->candidate.verdict.is_done()) record.code = stored->candidate.verdict.code;
    if (landing.ending == Landing::Ending::refused)
      std::tie(record.outcome, record.code) = std::pair(Ended::refused, stored->candidate.verdict.code);
    record.reason = landing.reason;
    TRY(end_attempt(record));
    if (held) return hold(job, *stored, landing.reason);
    if (landing.ending == Landing::Ending::not_needed)
      return close_unworked(NextStatus::done, Receipt::Status::done, landing.reason);
    return std::nullopt;
  }

  Step file_discoveries(const StoredCandidate& stored) {
    const auto proposals = TRY(read_proposals(site_, stored.candidate.patch));
    const Intake intake = TRY(file_proposals(run_env_.store, proposals, context_));
    const std::string reason = fmt::format("it found {}", count_of(intake.filed.size(), "new ticket"));
    TRY(claim_.update([&](Ticket& ticket, WorkHistory&) {
      ticket.outputs.result = receipt_to_json({Receipt::Status::done, reason});
    }));
    return rest(How::completed, NextStatus::done, reason);
  }

  Step hold(const Job& job, const StoredCandidate& stored, const std::string& reason) {
    TRY(claim_.update([&](Ticket& ticket, WorkHistory& history) {
      Receipt receipt = receipt_of(stored, job, site_.repository);
      std::tie(receipt.status, receipt.reason) = std::pair(Receipt::Status::review, reason);
      if (!history.attempts.empty()) receipt.spend = history.attempts.back().spend;
      ticket.outputs.result = receipt_to_json(receipt);
    }));
    return rest(How::review, NextStatus::review, reason);
  }

  Step without_work(const Job& job, Baseline::State state) {
    const std::string target = describe(job.target);
    if (state == Baseline::State::green)
      return close_unworked(NextStatus::done, Receipt::Status::done, target + " is green already");
    if (state == Baseline::State::obstructed)
      return rest(How::deferred, NextStatus::queued, "another failure keeps " + target + " from running");
    const bool flaky = state == Baseline::State::flaky;
    return close_unworked(NextStatus::canceled, Receipt::Status::obsolete,
                          target + (flaky ? " is flaky, and gets a ticket as such" : " no longer exists"));
  }

  Step close_unworked(NextStatus next_status, Receipt::Status status, const std::string& reason) {
    TRY(claim_.update(
        [&](Ticket& ticket, WorkHistory&) { ticket.outputs.result = receipt_to_json({status, reason}); }));
    return rest(How::obsolete, next_status, reason);
  }

  Step block(const std::string& reason) {
    TRY(claim_.update([&](Ticket& ticket, WorkHistory&) {
      ticket.outputs.result = receipt_to_json({Receipt::Status::refused, reason});
    }));
    return rest(How::blocked, NextStatus::blocked, reason);
  }

  Step rest(How how, NextStatus next_status, const std::string& reason) {
    TRY(claim_.release(next_status, reason));
    return Settled{.how = how, .reason = reason, .receipt = claim_.ticket().outputs.result};
  }

  Result<> file_flaky_tests() const {
    for (const auto& ticket : TRY(exchange_flaky_tests(run_env_)))
      context_.about(ticket.id).emit(events::TicketFiled{ticket.name});
    return {};
  }

  const RunEnv& run_env_;
  const Site& site_;
  Ladder& ladder_;
  RunBudget& run_budget_;
  LandingQueue& line_;
  const Dispatch& dispatch_;
  Claim& claim_;
  const Context& context_;
  Spend spend_;
};

Result<std::string> obstacle_for_lanes(const RunEnv& run_env, const Ladder& ladder, const Ticket& ticket,
                                       const Context& context) {
  if (std::string elsewhere = TRY(why_checkout_is_elsewhere(run_env, context)); !elsewhere.empty()) return elsewhere;
  const WorkHistory history = WorkHistory::of(ticket);
  const Target target = target_of(ticket);
  const auto [lane, waits_for] = ladder.next(history, target, goal_tokens(ticket) > 0);
  if (lane != nullptr || (!history.attempts.empty() && history.attempts.back().outcome == Ended::verified)) return "";
  if (target.empty() || waits_for.empty()) return waits_for;
  // It takes no lane to close a ticket whose target has turned green.
  const Reports reports = TRY(run_all_gates(run_env.env, TRY(run_env.checkout.recent_snapshot(context)), context));
  const auto is_red = [&](const Aim& aim) { return !red_items(aim, report_of(reports, aim.gate)).empty(); };
  return std::ranges::any_of(target, is_red) ? waits_for : "";
}

}  // namespace

Executor lane_executor(const RunEnv& run_env, Ladder& ladder, RunBudget& run_budget, Dispatch dispatch) {
  return {std::bind_front(obstacle_for_lanes, std::cref(run_env), std::cref(ladder)),
          [&, line = std::make_shared<LandingQueue>(run_env), dispatch = std::move(dispatch)](Claim& claim,
                                                                                              const Context& context) {
            return TicketRun(run_env, ladder, run_budget, *line, dispatch, claim, context).run();
          }};
}

}  // namespace korun
