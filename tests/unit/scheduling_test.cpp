#include <gmock/gmock.h>

#include <deque>

#include "run/queue/work_ticket.hpp"

namespace korun::scheduling_test {

using testing::ElementsAre;
using Ending = land::Landing::Ending;

class FakeClock : public queue::Clock {
 public:
  Duration now() const override { return time; }
  bool sleep(Duration duration, const std::stop_token& stop) override {
    time += duration;
    return !stop.stop_requested();
  }

  Duration time{};
};

// A ticket whose attempts and landings end as they are scripted.
class FakeTicket : public queue::TicketRunner {
 public:
  queue::TicketState state() const override { return ticket; }
  Result<queue::Readiness> prepare() override { return ready; }

  Result<tickets::AttemptRecord> begin_attempt(const lanes::Lane& lane) override {
    return ticket.history.attempts.emplace_back(lane.name);
  }

  const lanes::Lane* lane_to_resume(const tickets::AttemptRecord&) const override {
    return has_fleet ? &ladder.lanes().back() : nullptr;
  }

  Result<Candidate> run_attempt(const lanes::Lane& lane, const verify::Baseline&,
                                tickets::AttemptRecord& record) override {
    done.push_back(clock.time == Duration() ? lane.name : fmt::format("{} at {}", lane.name, to_seconds(clock.time)));
    record.spend.tokens = 100;
    during_attempt();
    return next_of(attempts);
  }

  Result<bool> is_run_budget_spent() override { return ready.run_budget_is_spent; }

  Result<> end_attempt(const tickets::AttemptRecord& record) override {
    ticket.history.attempts.back() = record;
    return {};
  }

  Result<land::Landing> land(const tickets::AttemptRecord&) override {
    done.emplace_back("land");
    return next_of(landings);
  }

  Result<std::optional<std::size_t>> file_proposals(const tickets::AttemptRecord&) override { return 2; }
  Result<queue::Settled> settle(const queue::steps::Settle& step) override {
    return queue::Settled{.how = step.outcome, .reason = step.reason};
  }

  // Each attempt and landing, then the outcome and its reason.
  std::string work(const std::stop_token& stop = {}) {
    const auto settled = queue::work_ticket(*this, ladder, clock, Context::of({}, stop));
    done.push_back(settled ? fmt::format("{}: {}", name_of(settled->how), settled->reason)
                           : "error: " + settled.error().message);
    return join(done, ", ");
  }

  Strings recorded() const {
    Strings all;
    for (const auto& each : ticket.history.attempts)
      all.push_back(fmt::format("{} {}", name_of(each.outcome), name_of(each.code)));
    return all;
  }

  queue::Ladder ladder{{{.name = "fixers", .mechanical = true, .suits = [](const Target& red) { return !red.empty(); }},
                        {.name = "agent"}},
                       2};
  FakeClock clock;
  queue::TicketState ticket{.target = {{"test", Item::Kind::test, "t"}}};
  queue::Readiness ready;
  bool has_fleet = false;
  std::deque<Result<Candidate>> attempts;  // of these two, the last repeats
  std::deque<land::Landing> landings = {{Ending::landed, "green"}};
  std::function<void()> during_attempt = [] {};

 private:
  template <class T>
  static T next_of(std::deque<T>& script) {
    T next = script.at(0);
    if (script.size() > 1) script.pop_front();
    return next;
  }

  Strings done;
};

Candidate judged(VerdictCode code) { return {.verdict = {code, std::string(name_of(code))}}; }

const Candidate good = judged(VerdictCode::proved);
const Candidate bad = judged(VerdictCode::regression);
const Result<Candidate> outage = fail(Fault::unavailable, "429");

TEST(Scheduling, GoesUpTheLadderUntilAChangeLands) {
  FakeTicket fake;
  fake.ready.baseline.red = fake.ticket.target;
  fake.attempts = {bad, bad, good};
  EXPECT_EQ(fake.work(), "fixers, agent, agent, land, landed: green");
}

TEST(Scheduling, EachWayThatAttemptsEnd) {
  for (const auto& [attempts, expected] : std::vector<std::pair<std::deque<Result<Candidate>>, std::string>>{
           {{bad}, "agent, agent, blocked: after 2 attempts, regression"},
           {{judged(VerdictCode::unreadable), good}, "agent, agent, land, landed: green"},
           {{judged(VerdictCode::unsuited)}, "agent, blocked: after 1 attempt, unsuited"},
           {{judged(VerdictCode::kills_workers)}, "agent, blocked: kills-workers"},
           {{Candidate{.question = "Which?"}}, "agent, asking: Which?"},
           {{outage, outage, good}, "agent, agent at 1, agent at 6, land, landed: green"},
           {{outage}, "agent, agent at 1, agent at 6, agent at 31, waiting: the lane agent is out of action"},
           {{outage, bad, outage, good}, "agent, agent at 1, agent at 1, agent at 2, land, landed: green"},
           {{fail(Fault::bad_input, "no login")}, "agent, waiting: the lane agent is out of action"},
           {{fail(Fault::cancelled, "stopped")}, "agent, error: stopped"}}) {
    FakeTicket fake;
    fake.attempts = attempts;
    EXPECT_EQ(fake.work(), expected);
  }
}

TEST(Scheduling, EachWayThatLandingsEnd) {
  for (const auto& [landing, expected, record] : std::vector<std::tuple<land::Landing, std::string, std::string>>{
           {{Ending::held, "yours"}, "agent, land, review: yours", "review held"},
           {{Ending::held, "mark", VerdictCode::suppression}, "agent, land, review: mark", "review suppression"},
           {{Ending::not_needed, "green"}, "agent, land, obsolete: green", "excused checkout-moved"},
           {{Ending::withdrawn, "gone"}, "agent, land, obsolete: gone", "verified proved"},
           {{Ending::outdated, "moved"}, "agent, land, agent, land, landed: green", "excused checkout-moved"},
           {{Ending::refused, "red", VerdictCode::target_red},
            "agent, land, agent, land, landed: green",
            "refused target-red"}}) {
    FakeTicket fake;
    fake.attempts = {good};
    fake.landings.push_front(landing);
    EXPECT_EQ(fake.work(), expected);
    EXPECT_EQ(fake.recorded().front(), record);
  }
}

TEST(Scheduling, EachReasonNotToStart) {
  using enum verify::Baseline::State;
  for (const auto& [ready, expected] : std::vector<std::pair<queue::Readiness, std::string>>{
           {{"a merge is in progress"}, "waiting: a merge is in progress"},
           {{.baseline = {green}}, "obsolete: t is green already"},
           {{.baseline = {gone}}, "obsolete: t no longer exists"},
           {{.baseline = {flaky}}, "obsolete: t is flaky, and gets a ticket as such"},
           {{.baseline = {obstructed}}, "deferred: another failure keeps t from running"},
           {{.baseline = {.obstacle = "a typo"}}, "blocked: a typo"},
           {{.run_budget_is_spent = true}, "waiting: the run's budget is spent"}}) {
    FakeTicket fake;
    fake.ready = ready;
    EXPECT_EQ(fake.work(), expected);
  }
}

TEST(Scheduling, ACheckoutThatNeverHoldsStillComesToAnEnd) {
  FakeTicket fake;
  fake.attempts = {good};
  fake.landings = {{Ending::outdated, "moved"}};
  EXPECT_THAT(fake.work(), testing::EndsWith("blocked: after 10 attempts, moved"));
}

TEST(Scheduling, AGoalGoesOnUntilItsTokensAreSpentOrItsCheckPasses) {
  FakeTicket fake;
  fake.ticket = {.is_goal = true, .budget = {.tokens = 300}};
  fake.attempts = {bad};
  EXPECT_EQ(fake.work(), "agent, agent, agent, blocked: its token budget is spent; in the last attempt, regression");
  fake.ready.has_verify = true;
  EXPECT_THAT(fake.work(), testing::EndsWith("obsolete: its check passes already"));
}

TEST(Scheduling, AnAttemptThatTheRunsBudgetCutShortIsNotCounted) {
  FakeTicket fake;
  fake.attempts = {bad};
  fake.during_attempt = [&] { fake.ready.run_budget_is_spent = true; };
  EXPECT_EQ(fake.work(), "agent, waiting: the run's budget is spent");
  EXPECT_THAT(fake.recorded(), ElementsAre("excused stopped"));
}

TEST(Scheduling, ATicketThatWasMovedOnIsLeftAlone) {
  FakeTicket fake;
  fake.attempts = {good};
  fake.during_attempt = [&] { fake.ticket.is_ours = false; };
  EXPECT_EQ(fake.work(), "agent, obsolete: the ticket was changed meanwhile");
}

TEST(Scheduling, AStopEndsTheWaitForAnOutage) {
  FakeTicket fake;
  const std::stop_source stop;
  fake.attempts = {outage};
  fake.during_attempt = [&] { stop.request_stop(); };
  EXPECT_EQ(fake.work(stop.get_token()), "agent, error: stopped");
  EXPECT_THAT(fake.recorded(), ElementsAre("excused lane-unavailable"));
}

TEST(Scheduling, GoesOnFromWhereAKilledRunLeftOff) {
  using enum AttemptOutcome;
  for (const auto& [left, has_fleet, expected] : std::vector<std::tuple<tickets::AttemptRecord, bool, std::string>>{
           {{"agent", "", verified}, false, "land, landed: green"},
           {{"agent", "", refused, VerdictCode::interrupted}, false, "agent, blocked: after 2 attempts, regression"},
           {{.lane = "agent", .job = "j"}, true, "agent, agent, blocked: after 2 attempts, regression"},
           {{.lane = "agent", .job = "j"}, false, "agent, agent, blocked: after 3 attempts, regression"}}) {
    FakeTicket fake;
    fake.ticket.history.attempts = {left};
    fake.has_fleet = has_fleet;
    fake.attempts = {bad};
    EXPECT_EQ(fake.work(), expected);
  }
}

TEST(Scheduling, AReopenedTicketStartsAfresh) {
  FakeTicket fake;
  fake.ticket.history = {{{"agent", "", AttemptOutcome::refused}, {"agent", "", AttemptOutcome::review}}, 2};
  fake.attempts = {good};
  EXPECT_EQ(fake.work(), "agent, land, landed: green");
}

TEST(Scheduling, ADiscoveryFilesTicketsAndLandsNothing) {
  FakeTicket fake;
  fake.ticket.discovers = true;
  fake.attempts = {judged(VerdictCode::proposed)};
  EXPECT_EQ(fake.work(), "agent, completed: it found 2 new tickets");
}

TEST(Ladder, WithNoAgentATicketWaitsForOne) {
  const queue::Ladder ladder({{.name = "fixers", .mechanical = true}}, 3);
  EXPECT_EQ(ladder.next({{{"fixers", "", AttemptOutcome::refused}}}, {}, false).waits_for, queue::needs_agent);
}

}  // namespace korun::scheduling_test
