#pragma once

#include <mutex>
#include <thread>

#include "run/queue/claim.hpp"
#include "util/core/time.hpp"

namespace korun::queue {

// "time", "token" or "cost" if that limit is reached; else empty.
std::string_view reached_limit(const Spend& spent, const Spend& budget);

// What a run has used of work.budget.run. A run lasts until the queue is idle, so after a crash, a stop or a spent
// budget the next start goes on counting, unless twelve hours have passed. Threads may share it.
class RunBudget {
 public:
  RunBudget(const Path& state, Spend budget) : file_(state / "run.json"), budget_(budget) {}

  // Adds `more`, and the time since the last call. Says which limit is reached, if one is.
  Result<std::string_view> add(Spend more = {});
  Result<> reset() const { return remove_tree(file_); }

 private:
  Path file_;
  Spend budget_;
  std::mutex mutex_;  // guards the clock
  Stopwatch since_last_;
};

// Counts what one attempt uses, keeps that on disk as it goes, and signals when the ticket's or the run's budget is
// reached.
class Meter {
 public:
  // `earlier` is what the ticket used before. The references must outlive the meter.
  Meter(const Claim& claim, const Spend& earlier, const Spend& budget, RunBudget& run);

  // Time counts from the first call.
  void start_clock();
  void add(const Spend& more);
  Spend total() const;
  std::stop_token spent() const { return spent_.get_token(); }

 private:
  const Claim& claim_;
  Spend earlier_;
  Spend budget_;
  RunBudget& run_;
  std::stop_source spent_;
  mutable std::recursive_mutex mutex_;  // guards the two below
  std::optional<Stopwatch> watch_;
  Spend used_;
  std::jthread ticker_;
};

}  // namespace korun::queue
