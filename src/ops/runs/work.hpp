#pragma once

#include "ops/runs/scanning.hpp"
#include "run/queue/queue.hpp"

namespace korun {

struct RunRequest {
  int scan_limit = default_scan_limit;
  QueueOptions queue{.jobs = 0};             // zero jobs: as the settings say
  Strings lanes;                             // in place of work.ladder
  std::optional<ProviderSettings> provider;  // in place of the configured one
  bool reset_budget = false;
  bool logs = true;
  bool unattended = false;  // a ticket that needs trust waits, and does not end the run
  bool endless = false;     // it is one cycle of many, so being idle does not end it
  Environment environment;  // added to that of shell tickets
  std::function<std::string(const std::string& question)> ask;  // set if a person answers their tickets
  bool obeys_topology = false;  // it takes no further ticket once the pipeline autoloop:queue is off
};

struct RunResult {
  std::vector<Settled> settled;
  std::vector<Ticket> earlier;    // those that were in review, blocked, asking or someone else's before this run
  std::vector<Settled> stranded;  // those that wait for a ticket that does not exist
  Strings switched_off;           // why the topology left a step out
  std::size_t unfiled = 0;        // problems past the scan's limit
  bool drained = false;           // it ended for want of tickets, not at its limit
  bool lacks_agent = false;
  std::string spent_budget;
  Strings lane_troubles;
  std::optional<Error> error;  // what ended it early
  Duration took{};
};

// These work tickets until none is left that can be worked. An error that comes after the start is in the result.
Result<RunResult> run_queue(const Caller& caller, const RunRequest& request);
// It also scans: before the queue, and again whenever that is idle. It leaves out what the topology has off.
Result<RunResult> run_until_idle(const Caller& caller, const RunRequest& request);

// The open tickets that wait for one that does not exist, each with the remedy as its reason.
std::vector<Settled> stranded_tickets(const Store& store, const std::string& queue);

// The tickets that a run would take first, in order, each with what it would do as its reason. Changes nothing.
Result<std::vector<Settled>> preview_queue(const Caller& caller, const QueueOptions& options);

// Trusts the open tickets that act outside the sandbox or have a waiver, and gives them as a preview does. None if the
// tickets cannot be read.
Result<std::vector<Settled>> trust_open_tickets(const Caller& caller);

// koru's word: completed, failed, waiting_input or unsupported_executor.
std::string_view queue_status_of(const Settled& settled);

// A run as koru counts it.
struct QueueTally {
  Strings completed;
  Strings failed;
  Strings waiting;
  Settled last;
  std::string last_status = "idle";

  Json to_json() const;
  std::string summary() const;
};

QueueTally tally_of(const RunResult& result);

}  // namespace korun
