#include "run/executors/lane_executor.hpp"

#include "land/landing_queue.hpp"
#include "run/queue/discovery.hpp"
#include "run/queue/filing.hpp"
#include "run/queue/ticket_job.hpp"
#include "run/queue/work_ticket.hpp"
#include "tickets/goal.hpp"
#include "util/core/hash.hpp"

namespace korun::executors {
namespace {

class SteadyClock : public queue::Clock {
 public:
  Duration now() const override {
    return std::chrono::duration_cast<Duration>(std::chrono::steady_clock::now().time_since_epoch());
  }
  bool sleep(Duration duration, const std::stop_token& stop) override { return sleep_for(duration, stop); }
};

// Empty while it is on the branch where the run began. Elsewhere a ticket's target may be green, or not exist.
Result<std::string> why_checkout_is_elsewhere(const land::RunEnv& run_env, const Scope& scope) {
  const workspace::Repository& repository = run_env.env.site.repository;
  if (const std::string operation = TRY(repository.operation()); !operation.empty())
    return fmt::format("a git {} is in progress", operation);
  const std::string branch = TRY(repository.branch(scope));
  return branch == run_env.branch
             ? ""
             : fmt::format("this run began on {}, and the checkout is on {} now", run_env.branch, branch);
}

// What the tickets of one run share.
struct LaneRun {
  const land::RunEnv& run_env;
  queue::Ladder& ladder;
  queue::RunBudget& budget;
  lanes::Dispatch dispatch;
  land::LandingQueue landings{run_env};
};

class LaneRunner : public queue::TicketRunner {
 public:
  LaneRunner(LaneRun& run, queue::Claim& claim, const Context& context)
      : run_(run), env_(run.run_env.env), claim_(claim), context_(context), flaky_(env_.memory.flaky()) {}

  queue::TicketState state() const override {
    const tickets::Ticket& ticket = claim_.ticket();
    queue::TicketState state{claim_.still_ours(),         tickets::WorkHistory::of(ticket),
                             queue::target_of(ticket),    tickets::goal_tokens(ticket) > 0,
                             queue::is_discovery(ticket), run_.run_env.settings.ticket_budget};
    if (state.is_goal) state.budget.tokens = tickets::goal_tokens(ticket);
    return state;
  }

  Result<queue::Readiness> prepare() override {
    TRY(file_flaky_tests());
    job_.reset();
    const verify::Job& fresh = *TRY(job());
    queue::Readiness ready{.has_verify = !fresh.verify.empty()};
    ready.checkout_is_elsewhere = TRY(why_checkout_is_elsewhere(run_.run_env, context_));
    if (!ready.checkout_is_elsewhere.empty()) return ready;
    ready.baseline = TRY(verify::take_baseline(env_, fresh, context_));
    ready.run_budget_is_spent = TRY(is_run_budget_spent());
    return ready;
  }

  Result<tickets::AttemptRecord> begin_attempt(const lanes::Lane& lane) override {
    // The fixers may rewrite a test that is at fault, which is allowed only because they are known to be the fixers.
    const bool is_sent = run_.dispatch && !(lane.mechanical && job_->rules.edits_tests);
    tickets::AttemptRecord record{.lane = lane.name, .model = lane.model, .job = is_sent ? random_hex(12) : ""};
    TRY(claim_.update([&](tickets::Ticket&, tickets::WorkHistory& stored) { stored.attempts.push_back(record); }));
    return record;
  }

  const lanes::Lane* lane_to_resume(const tickets::AttemptRecord& record) const override {
    const auto lane = std::ranges::find(run_.ladder.lanes(), record.lane, &lanes::Lane::name);
    return run_.dispatch && lane != run_.ladder.lanes().end() ? &*lane : nullptr;
  }

  Result<Candidate> run_attempt(const lanes::Lane& lane, const verify::Baseline& baseline,
                                tickets::AttemptRecord& record) override {
    queue::TicketState earlier = state();
    if (!earlier.history.attempts.empty()) earlier.history.attempts.pop_back();
    verify::Job numbered = *TRY(job());
    numbered.number = static_cast<std::size_t>(earlier.history.spent_on(lane.name));
    context_.emit(events::AttemptStarted{numbered.title, lane.name, numbered.number + 1});
    queue::Meter meter(claim_, earlier.history.spend(), earlier.budget, run_.budget);
    if (record.job.empty()) meter.start_clock();
    const auto candidates =
        run_lane(numbered, baseline, lane, record.job,
                 {meter.spent(), [&](const Spend& more) { meter.add(more); }, [&] { meter.start_clock(); }});
    spend_ += record.spend = meter.total();
    if (!candidates) return std::unexpected(candidates.error());
    for (const auto& each : *candidates)
      record.candidates.push_back(
          TRY(land::store_candidate(env_.site.state, {.candidate = each, .branch = run_.run_env.branch})).id);
    return candidates->front();
  }

  Result<bool> is_run_budget_spent() override { return !TRY(run_.budget.add()).empty(); }

  Result<> end_attempt(const tickets::AttemptRecord& record) override {
    TRY(claim_.update([&](tickets::Ticket&, tickets::WorkHistory& stored) {
      if (!stored.attempts.empty()) stored.attempts.back() = record;
    }));
    context_.emit(events::AttemptEnded{record.lane, record.outcome, record.code, record.reason});
    return {};
  }

  Result<land::Landing> land(const tickets::AttemptRecord& record) override {
    if (!TRY(load_change(record)))
      return land::Landing{land::Landing::Ending::outdated, "its change is no longer stored"};
    const verify::Job& judged = *TRY(job());
    // A person decides by the reason, so a worker's must not stand: its change is judged again on the way.
    if (record.outcome == AttemptOutcome::review && (change_.candidate.worker.empty() || judged.discovers))
      return land::hold(run_.run_env, change_.candidate.patch, {record.code, record.reason}, context_);
    return run_.landings.land(claim_.ticket(), judged, change_, context_);
  }

  Result<std::optional<std::size_t>> file_proposals(const tickets::AttemptRecord& record) override {
    if (!TRY(load_change(record))) return std::nullopt;
    const auto proposals = TRY(lanes::read_proposals(env_.site, change_.candidate.patch));
    return TRY(queue::file_proposals(run_.run_env.store, proposals, context_)).filed.size();
  }

  Result<queue::Settled> settle(const queue::steps::Settle& step) override {
    TRY(claim_.release(step.status, step.reason, [&](tickets::Ticket& ticket) {
      if (step.receipt) ticket.outputs.result = receipt_to_json(receipt_for(step, tickets::WorkHistory::of(ticket)));
    }));
    TRY(file_flaky_tests());
    return queue::Settled{
        .how = step.outcome, .reason = step.reason, .receipt = claim_.ticket().outputs.result, .spend = spend_};
  }

 private:
  // The one that the last attempt was given, if this process made that.
  Result<const verify::Job*> job() {
    if (!job_) job_ = TRY(queue::job_for(run_.run_env, claim_.ticket(), context_));
    return &*job_;
  }

  Result<std::vector<Candidate>> run_lane(const verify::Job& job, const verify::Baseline& baseline,
                                          const lanes::Lane& lane, const std::string& remote_id,
                                          const lanes::AttemptBudget& attempt_budget) const {
    const int count = lane.mechanical ? 1 : run_.run_env.settings.candidates;
    if (remote_id.empty()) return lanes::race(env_, job, baseline, lane, count, attempt_budget, context_);
    lanes::RemoteRace remote{remote_id, job, lane.name, count};
    for (const auto& label : claim_.ticket().labels) {
      if (lower(label).starts_with("needs:")) remote.tags.push_back(label.substr(6));
    }
    remote.is_wanted = [&] {
      const auto ticket = run_.run_env.store.get(job.ticket);
      return ticket ? ticket->status == tickets::Status::in_progress : ticket.error().fault != Fault::missing;
    };
    return run_.dispatch(remote, attempt_budget, context_);
  }

  // False if it has been pruned.
  Result<bool> load_change(const tickets::AttemptRecord& record) {
    auto stored = land::load_candidate(env_.site.state, record.candidates.empty() ? "" : record.candidates.front());
    if (!stored && stored.error().fault == Fault::missing) return false;
    change_ = TRY(std::move(stored));
    return true;
  }

  Receipt receipt_for(const queue::steps::Settle& step, const tickets::WorkHistory& history) const {
    const bool is_held = step.receipt == Receipt::Status::review;
    Receipt receipt = is_held ? land::receipt_of(change_, *job_, env_.site.repository) : Receipt();
    std::tie(receipt.status, receipt.reason) = std::pair(*step.receipt, step.reason);
    if (is_held && !history.attempts.empty()) receipt.spend = history.attempts.back().spend;
    return receipt;
  }

  Result<> file_flaky_tests() {
    if (const Flaky known = env_.memory.flaky(); std::exchange(flaky_, known) == known) return {};
    for (const auto& ticket : TRY(queue::exchange_flaky_tests(run_.run_env)))
      context_.about(ticket.id).emit(events::TicketFiled{ticket.name});
    return {};
  }

  LaneRun& run_;
  const verify::ProjectEnv& env_;
  queue::Claim& claim_;
  const Context& context_;
  Flaky flaky_;  // those that have tickets
  std::optional<verify::Job> job_;
  land::StoredCandidate change_;  // the last attempt's, once it is loaded
  Spend spend_;
};

Result<std::string> obstacle_for_lanes(const land::RunEnv& run_env, const queue::Ladder& ladder,
                                       const tickets::Ticket& ticket, const Context& context) {
  if (std::string elsewhere = TRY(why_checkout_is_elsewhere(run_env, context)); !elsewhere.empty()) return elsewhere;
  const tickets::WorkHistory history = tickets::WorkHistory::of(ticket);
  const Target target = queue::target_of(ticket);
  const auto [lane, waits_for, not_before] = ladder.next(history, target, tickets::goal_tokens(ticket) > 0);
  if (lane != nullptr || (!history.attempts.empty() && history.attempts.back().outcome == AttemptOutcome::verified))
    return "";
  if (target.empty() || waits_for.empty()) return waits_for;
  // It takes no lane to close a ticket whose target has turned green.
  const Reports reports =
      TRY(verify::run_all_gates(run_env.env, TRY(run_env.checkout.recent_snapshot(context)), context));
  const auto is_red = [&](const Aim& aim) { return !red_items(aim, report_of(reports, aim.gate)).empty(); };
  return std::ranges::any_of(target, is_red) ? waits_for : "";
}

}  // namespace

queue::Executor lane_executor(const land::RunEnv& run_env, queue::Ladder& ladder, queue::RunBudget& run_budget,
                              lanes::Dispatch dispatch) {
  const auto run = std::make_shared<LaneRun>(run_env, ladder, run_budget, std::move(dispatch));
  return {std::bind_front(obstacle_for_lanes, std::cref(run_env), std::cref(ladder)),
          [run](queue::Claim& claim, const Context& context) {
            LaneRunner runner(*run, claim, context);
            SteadyClock clock;
            return queue::work_ticket(runner, run->ladder, clock, context);
          }};
}

}  // namespace korun::executors
