#pragma once

#include <condition_variable>
#include <deque>

#include "run/fleet/job_news.hpp"
#include "run/fleet/job_queues.hpp"
#include "run/fleet/payloads.hpp"
#include "run/lanes/attempt.hpp"

namespace korun::fleet {

// The runner's end of a fleet. Threads may share it.
class Dispatcher {
 public:
  // The references must outlive it.
  static Result<std::unique_ptr<Dispatcher>> open(const config::FleetSettings& fleet, const config::Settings& settings,
                                                  const verify::ProjectEnv& env, const Context& context);
  Dispatcher(std::unique_ptr<Broker> broker, config::FleetSettings fleet, const config::Settings& settings,
             const verify::ProjectEnv& env);

  // A Dispatch. It waits for as long as it takes, and cancels the job if it is stopped or no longer wanted.
  Result<std::vector<Candidate>> run(const lanes::RemoteRace& race, const lanes::AttemptBudget& attempt_budget,
                                     const Context& context);

 private:
  struct Mailbox {
    std::deque<std::string> news;
    std::condition_variable_any arrived;
  };

  Result<> send(const lanes::RemoteRace& race, const JobQueue& queue, const Context& context);
  Result<Payload> await_report(const lanes::RemoteRace& race, const JobQueue& queue, JobNews& news,
                               const lanes::AttemptBudget& attempt_budget, const Context& context);
  std::deque<std::string> next_news(const std::string& id, const std::stop_token& stop);
  void cancel(const std::string& id) const;

  std::unique_ptr<Broker> broker_;
  config::FleetSettings fleet_;
  const config::Settings& settings_;
  const verify::ProjectEnv& env_;
  std::string project_;  // its name in the fleet
  Json setup_;           // what all of its jobs share

  std::mutex sending_;  // guards the two below, and uploads
  std::set<std::string> queues_;
  ObjectId uploaded_{};

  std::mutex mutex_;  // guards the mailboxes
  std::map<std::string, Mailbox> mailboxes_;
  std::atomic_flag has_told_of_waiting_;
  std::shared_ptr<void> listening_;  // last, so that it ends first
};

// The lanes of work.ladder by their names alone, as each worker has its own model and agents.
std::vector<lanes::Lane> fleet_ladder(const config::Settings& settings, const project::Checks& checks);

}  // namespace korun::fleet
