#pragma once

#include <deque>
#include <list>
#include <thread>

#include "project/project.hpp"
#include "run/queue/queue.hpp"

namespace korun::ops {

// The runs of single tickets that a server has started, in koru's keys. Threads may share it. Those that are still
// running when it ends are stopped.
class TicketJobs {
 public:
  struct Request {
    queue::QueueOptions options;
    bool dry = false;
  };

  TicketJobs() = default;
  TicketJobs(const TicketJobs&) = delete;
  ~TicketJobs();

  // Waits for the job's end.
  Result<Json> run(const project::Caller& caller, const Request& request);
  Result<Json> start(const Path& folder, const Request& request);
  Result<Json> status(const std::string& id) const;
  // Does not wait for the job to stop.
  Result<Json> cancel(const std::string& id);

 private:
  struct Entry {
    std::string id;
    Request request;
    std::stop_source stop;
    std::string status = "running";
    std::string step = "starting";
    std::deque<std::string> logs;
    Json outcome = Json::object();
    std::jthread thread;  // last, so that it ends first

    bool running() const { return status == "running"; }
    Json shown() const;
  };

  // Holding `mutex_`.
  Result<Entry*> add(const Request& request);
  Result<Json> work(Entry& job, project::Caller caller);

  mutable std::mutex mutex_;  // guards the list, and each entry's status, step, logs and outcome
  std::list<Entry> jobs_;
};

}  // namespace korun::ops
