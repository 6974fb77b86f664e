#pragma once

#include <map>

#include "run/fleet/broker.hpp"

// The work-queue stream. Jobs with the same lease and tags share a queue, which is a subject and its consumer.
namespace korun::fleet {

struct JobQueue {
  Duration lease;
  Strings tags;  // sorted

  std::string name() const;
  static JobQueue named(std::string_view name);
};

// Makes the queue's consumer if it is missing.
Result<> prepare_queue(const Broker& broker, const JobQueue& queue, const std::stop_token& stop);
// A note of that id that was sent before is not sent again.
Result<> enqueue_job(const Broker& broker, const JobQueue& queue, const std::string& id, const Json& note,
                     const std::stop_token& stop);
// The notes of the first `limit` jobs that wait or run, and how many there are.
Result<std::pair<std::vector<Json>, std::size_t>> queued_jobs(const Broker& broker, std::size_t limit,
                                                              const std::stop_token& stop);

// A job that is leased to this worker. Dropping it lets the lease run out.
class JobLease {
 public:
  JobLease(std::shared_ptr<void> message, Duration lease_length);

  void renew() const;
  void finish() const;
  // For another worker to take.
  void give_back(Duration after) const;

  Json note;
  Duration length;
  std::size_t deliveries = 1;

 private:
  std::shared_ptr<void> message_;
};

// Takes jobs from every queue whose tags a worker has. For one thread.
class JobTaker {
 public:
  // `broker` must outlive it.
  JobTaker(const Broker& broker, Strings tags) : broker_(broker), tags_(std::move(tags)) {}

  // Waits for about a second.
  std::optional<JobLease> take(const std::stop_token& stop);
  // From any thread: there may be a new queue.
  void look_again() { is_stale_ = true; }

 private:
  void find_queues();

  const Broker& broker_;
  Strings tags_;
  std::map<std::string, std::shared_ptr<void>> subscriptions_;
  std::string last_;
  std::atomic<bool> is_stale_ = true;
  Stopwatch since_look_;
};

}  // namespace korun::fleet
