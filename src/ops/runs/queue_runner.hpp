#pragma once

#include "ops/runs/work.hpp"
#include "run/executors/direct_executor.hpp"
#include "run/fleet/dispatcher.hpp"
#include "run/queue/budget.hpp"
#include "run/queue/ladder_state.hpp"
#include "tickets/command_origin.hpp"

namespace korun::ops {

// The queue of one run with all its executors. What lanes need (git, the sandbox, the gates' first run) is made only
// when a ticket or a scan has a use for it.
class QueueRunner {
 public:
  // The references must outlive it.
  static Result<std::unique_ptr<QueueRunner>> open(project::Project& project, const RunRequest& request);
  QueueRunner(project::Project& project, const RunRequest& request, const Path& state,
              executors::ExecutorEnv executor_env);
  QueueRunner(const QueueRunner&) = delete;

  // Starts the journal, and runs the gates if that is still to do.
  Result<const land::RunEnv*> run_env();
  // Until nothing is left that it can work. Gives how many tickets this call worked.
  Result<std::size_t> drain();
  // The run so far. `ended` is what the last drain gave.
  RunResult finish(const Result<std::size_t>& ended);
  // Tickets for lanes wait from now on, for this reason.
  void pause_lanes(std::string reason) { why_lanes_paused_ = std::move(reason); }
  const executors::ExecutorEnv& executor_env() const { return executor_env_; }

 private:
  struct Lanes {
    Lanes(std::unique_ptr<queue::Session> opened, std::unique_ptr<fleet::Dispatcher> fleet,
          std::vector<lanes::Lane> lanes, queue::RunBudget& budget);
    std::unique_ptr<queue::Session> session;
    std::unique_ptr<fleet::Dispatcher> dispatcher;  // null without a fleet
    queue::Ladder ladder;
    queue::Executor executor;
  };

  Result<std::string> obstacle_for_lanes(const tickets::Ticket& ticket, const Context& context);
  Result<bool> may_have_agent(const Scope& scope);
  Result<std::string> obstacle_of_origin(const tickets::Ticket& ticket, const Scope& scope);
  queue::Executor with_origin_checked(queue::Executor executor);

  project::Project& project_;
  const RunRequest& request_;
  Stopwatch watch_;
  queue::RunBudget budget_;
  executors::ExecutorEnv executor_env_;
  std::unique_ptr<Lanes> lanes_;
  std::optional<bool> may_have_agent_;
  std::string why_lanes_paused_;
  std::mutex origin_mutex_;  // guards the one below
  tickets::CommandOrigin origin_;
  std::map<std::string, queue::Executor> executors_;  // by kind
  queue::Queue queue_;
};

}  // namespace korun::ops
