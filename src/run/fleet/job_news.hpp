#pragma once

#include "run/fleet/broker.hpp"
#include "run/lanes/attempt.hpp"

// A job's events on their way from a worker to the runner. They are sent as they happen, and may be lost; so those for
// the journal, and what was spent, are in the report too.
namespace korun::fleet {

// The worker's end, for one run of a job. Threads may share it.
class JobTeller {
 public:
  // `broker` must outlive it. `subject` is the job's own.
  JobTeller(const Broker& broker, std::string subject, std::string worker, Secrets secrets);

  void tell(Event event);
  void add(const Spend& more);
  // Also says that the worker is alive, or wakes the runner.
  void tell_state();
  // For the report's label.
  Json summary() const;

 private:
  Json state() const;

  const Broker& broker_;
  std::string subject_;
  std::string worker_;
  std::string run_;
  Secrets secrets_;
  mutable std::mutex mutex_;  // guards the rest
  Spend spend_;
  Json journal_ = Json::array();
};

// The runner's end, for all runs of a job. It lets through only what a lane or a gate could have said here.
class JobNews {
 public:
  // The references must outlive it.
  JobNews(const lanes::AttemptBudget& attempt_budget, const Context& context)
      : allowance_(attempt_budget), context_(context) {}

  // Either a message or a report's label.
  void hear(const Json& news);
  bool has_heard() const { return !runs_.empty(); }

 private:
  struct Run {
    Spend spend;
    double next_in_journal = 0;
  };

  void pass_on(const Json& told, const std::string& worker, Run& run);

  const lanes::AttemptBudget& allowance_;
  const Context& context_;
  std::map<std::string, Run> runs_;
};

}  // namespace korun::fleet
