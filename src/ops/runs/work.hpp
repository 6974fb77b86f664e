#pragma once

#include "ops/runs/scanning.hpp"
#include "run/queue/queue.hpp"

namespace korun::ops {

// Why each part of a run must be left out; empty where it runs.
struct SwitchedOff {
  std::string loop;  // as a whole
  std::string scan;
  std::string queue;
  std::string ide;
};

inline Result<SwitchedOff> nothing_switched_off(const Path& /*project*/) { return {}; }

struct RunRequest {
  int scan_limit = default_scan_limit;
  queue::QueueOptions queue{.jobs = 0};              // zero jobs: as the settings say
  Strings lanes;                                     // in place of work.ladder
  std::optional<config::ProviderSettings> provider;  // in place of the configured one
  bool reset_budget = false;
  bool logs = true;
  bool unattended = false;  // a ticket that needs trust waits, and does not end the run
  bool endless = false;     // it is one cycle of many, so being idle does not end it
  Environment environment;  // added to that of shell tickets
  std::function<std::string(const std::string& question)> ask;  // set if a person answers their tickets
  // Asked again before each step and each ticket, as a run may take all night. One call at a time.
  std::function<Result<SwitchedOff>(const Path& project)> read_switches = nothing_switched_off;
};

struct RunResult {
  std::vector<queue::Settled> settled;
  std::vector<tickets::Ticket> earlier;  // those that were in review, blocked, asking or someone else's before this run
  std::vector<queue::Settled> with_missing_blockers;
  Strings switched_off;     // why a step was left out
  std::size_t unfiled = 0;  // problems past the scan's limit
  bool drained = false;     // it ended for want of tickets, not at its limit
  bool lacks_agent = false;
  std::string spent_budget;
  Strings lane_troubles;
  std::optional<Error> error;  // what ended it early
  Duration took{};
};

// These work tickets until none is left that can be worked. An error that comes after the start is in the result.
Result<RunResult> run_queue(const project::Caller& caller, const RunRequest& request);
// It also scans: before the queue, and again whenever that is idle. It leaves out what is switched off.
Result<RunResult> run_until_idle(const project::Caller& caller, const RunRequest& request);

// The open tickets that wait for one that does not exist, each with the remedy as its reason.
std::vector<queue::Settled> tickets_with_missing_blockers(const tickets::Store& store, const std::string& queue);

// The tickets that a run would take first, in order, each with what it would do as its reason. Changes nothing.
Result<std::vector<queue::Settled>> preview_queue(const project::Caller& caller, const queue::QueueOptions& options);

// Trusts the open tickets that act outside the sandbox or have a waiver, and gives them as a preview does. None if the
// tickets cannot be read.
Result<std::vector<queue::Settled>> trust_open_tickets(const project::Caller& caller);

}  // namespace korun::ops
