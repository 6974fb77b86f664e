#include "run/queue/queue.hpp"

#include <gmock/gmock.h>

#include "scratch_site.hpp"

namespace korun::queue_test {

using testing::ElementsAre;

// Tickets whose names say how they end.
struct Backlog {
  explicit Backlog(const std::string& tickets) {
    write_file(folder / ".planfile/config.yaml", "prefix: PLF\n", Durability::cached).value();
    write_file(folder / ".planfile/sprints/current.yaml", "sprint:\n  tickets: " + tickets + "\n", Durability::cached)
        .value();
  }

  Result<queue::Settled> work(queue::Claim& claim) {
    const tickets::Ticket ticket = claim.ticket();
    started.push_back(ticket.id);
    if (ticket.name == "error") return fail("the disk is full");
    const bool is_deferred = ticket.name == "deferred" && started.size() == 1;
    const bool is_blocked = ticket.name == "blocked";
    TRY(claim.release(is_deferred  ? tickets::NextStatus::queued
                      : is_blocked ? tickets::NextStatus::blocked
                                   : tickets::NextStatus::done,
                      ""));
    return queue::Settled{.how = is_deferred  ? TicketOutcome::deferred
                                 : is_blocked ? TicketOutcome::blocked
                                              : TicketOutcome::landed};
  }

  Result<std::size_t> drain(const queue::QueueOptions& options = {}, std::size_t halt_after = SIZE_MAX) {
    const queue::Executor executor{[](const tickets::Ticket& ticket, const Context&) -> Result<std::string> {
                                     return ticket.name == "waits" ? "no key" : "";
                                   },
                                   [this](queue::Claim& claim, const Context&) { return work(claim); }};
    queue::Queue queue(
        scratch.top, store, options, [&](const tickets::Ticket&) { return &executor; },
        [&]() -> Result<bool> { return started.size() >= halt_after; });
    return queue.drain({});
  }

  ScratchSite scratch;
  Path folder = scratch.top / "backlog";
  tickets::Store store{folder, {}};
  Strings started;
};

TEST(Queue, TakesTicketsInThisOrder) {
  for (const auto& [tickets, order] : std::vector<std::pair<std::string, Strings>>{
           {"{a: {name: x, priority: low}, b: {name: x, priority: critical}, c: {name: x}}", {"b", "c", "a"}},
           {"{a: {name: x, blocked_by: [b]}, b: {name: x}}", {"b", "a"}},
           {"{a: {name: blocked}, b: {name: x, blocked_by: [a]}, c: {name: x}}", {"a", "c"}},
           {"{a: {name: waits}, b: {name: x}}", {"b"}},
           {"{a: {name: deferred}, b: {name: x}}", {"a", "b", "a"}},
           {"{a: {name: deferred}, b: {name: blocked}}", {"a", "b"}}}) {
    Backlog backlog(tickets);
    EXPECT_EQ(backlog.drain().value(), order.size());
    EXPECT_EQ(backlog.started, order) << tickets;
  }
}

TEST(Queue, StopsAtItsLimitOrWhenItIsHaltedAndMayWorkOneTicketAlone) {
  Backlog backlog("{a: {name: x}, b: {name: x}, c: {name: x}, d: {name: x}}");
  backlog.drain({.ticket = "d"}).value();
  backlog.drain({.limit = 1}).value();
  backlog.drain({}, 3).value();
  EXPECT_THAT(backlog.started, ElementsAre("d", "a", "b"));
}

TEST(Queue, AnErrorEndsTheRunAndFreesItsTicket) {
  Backlog backlog("{a: {name: error}, b: {name: x}}");
  EXPECT_EQ(backlog.drain().error().message, "the disk is full");
  EXPECT_THAT(backlog.started, ElementsAre("a"));
  EXPECT_EQ(backlog.store.get("a").value().status, tickets::Status::open);
}

TEST(Queue, LeavesATicketThatAnotherRunHasUntilThatRunIsGone) {
  Backlog backlog("{a: {name: x, labels: [llm-ready]}}");
  auto claim = queue::Claim::take(backlog.scratch.top, backlog.store, "a", "other").value();
  EXPECT_EQ(backlog.drain().value(), 0);
  claim.reset();
  EXPECT_EQ(backlog.drain().value(), 1);
}

}  // namespace korun::queue_test
