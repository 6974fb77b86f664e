#pragma once

#include <condition_variable>
#include <map>
#include <set>

#include "domain/event.hpp"
#include "run/queue/claim.hpp"
#include "tickets/run_marks.hpp"

namespace korun::queue {

// What became of a ticket in this run.
struct Settled {
  std::string id;
  std::string name;
  std::string executor;
  TicketOutcome how = TicketOutcome::waiting;
  std::string reason;
  Json receipt;
  Spend spend;
};

Settled settled_as(const tickets::Ticket& ticket, TicketOutcome how, std::string reason);

// Works tickets of one kind.
struct Executor {
  // Why the ticket cannot be worked now; empty if it can. It changes nothing.
  std::function<Result<std::string>(const tickets::Ticket&, const Context&)> obstacle;
  // Must release the claim, unless it returns an error; that ends the run.
  std::function<Result<Settled>(Claim&, const Context&)> work;
};

// Why a person's ticket waits.
constexpr std::string_view for_a_person = "it is for a person";

struct QueueOptions {
  std::string actor{tickets::default_runner_name};
  std::string queue;  // empty for all
  int jobs = 1;
  std::size_t limit = SIZE_MAX;                    // of tickets to work
  std::function<void(const Settled&)> on_settled;  // also of those passed over; one call at a time
  std::string ticket;                              // if set, no other is worked
};

// Hands ready tickets to executors, the most urgent first. A ticket that cannot be worked never holds up the others.
class Queue {
 public:
  using Executors = std::function<const Executor*(const tickets::Ticket&)>;  // null if nobody here works its kind
  // Asked before each ticket; true ends the run.
  using Halt = std::function<Result<bool>()>;

  Queue(Path state, const tickets::Store& store, QueueOptions options, Executors executors, Halt halt)
      : state_(std::move(state)),
        store_(store),
        options_(std::move(options)),
        executors_(std::move(executors)),
        halt_(std::move(halt)) {}

  // Until nothing is left that it can work. It may be called again, and gives how many tickets this call worked.
  Result<std::size_t> drain(const Context& context);
  bool is_at_limit() const { return worked_ >= options_.limit; }
  // The latest for each ticket, in order.
  const std::vector<Settled>& settled() const { return settled_; }

 private:
  Result<std::optional<Claim>> claim_next(const Context& context);
  Result<std::optional<Claim>> claim_among(const std::vector<tickets::Ticket>& ready, const Context& context);
  void work_until_idle(const Context& context, std::stop_source& halt);
  void record(Settled settled);

  Path state_;
  const tickets::Store& store_;
  QueueOptions options_;
  Executors executors_;
  Halt halt_;

  std::mutex mutex_;  // guards all below
  std::condition_variable changed_;
  int busy_ = 0;
  std::size_t worked_ = 0;
  std::optional<Error> error_;
  std::set<std::string> passed_over_;
  std::set<std::string> deferred_;  // until something lands
  std::map<std::string, std::size_t> place_in_settled_;
  std::vector<Settled> settled_;
};

}  // namespace korun::queue
