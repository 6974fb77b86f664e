#pragma once

#include <condition_variable>

#include "run/fleet/job_news.hpp"
#include "run/fleet/job_queues.hpp"
#include "run/fleet/worker_project.hpp"

namespace korun::fleet {

// One job on a worker, from its lease to its result.
class LeasedJob {
 public:
  // The references must outlive it.
  LeasedJob(JobLease lease, const WorkerSetup& setup, const Broker& broker);

  // Ends early if the job gets a result from elsewhere, which is also how it is cancelled. `log` is the worker's own.
  void work(WorkerProject& project, const Sink& log);

  // The rest may be called from any thread.
  const std::string& id() const { return id_; }
  Duration age() const { return watch_.elapsed(); }
  bool is_working() const { return is_working_; }
  bool is_given_back() const { return is_given_back_; }
  void look_for_result();
  // Its budget is spent. What the lane has done is still judged.
  void end_lane() { spent_.request_stop(); }

 private:
  // Each gives a few words on what came of it.
  Result<std::string> settle(WorkerProject& project, const Context& context);
  Result<std::string> hand_in(Payload report, std::string outcome);
  void keep_lease(const std::stop_token& stop);

  JobLease lease_;
  std::string id_;
  const Broker& broker_;
  std::string news_subject_;
  JobTeller teller_;
  const Secrets& secrets_;
  Stopwatch watch_;
  std::atomic<bool> is_working_ = false;
  std::atomic<bool> is_given_back_ = false;
  std::stop_source superseded_;
  std::stop_source spent_;
  std::mutex mutex_;  // guards the flag
  std::condition_variable_any woken_;
  bool should_look_ = false;
};

}  // namespace korun::fleet
