#pragma once

#include "ops/ide/ide_lane.hpp"
#include "ops/runs/autonomous.hpp"

namespace korun {

// What one cycle of the endless loop leaves for the next.
struct LoopMemory {
  int cycle = 0;
  bool files_changed = true;  // since the gates' findings were all filed
  int clean_scans = 0;
  std::optional<Stopwatch> since_idle_scan;
  std::set<std::string> verified;  // closed tickets, as their id and time
  std::set<std::string> told;      // why tickets wait
  std::size_t wup_events = 0;
  int lane_outages = 0;
  Time lanes_rest_until;
  std::optional<Stopwatch> since_diagnostics;
  int idle_scans = 0;
  std::size_t idle_scan_tickets = 0;
  std::unique_ptr<IdeLane> ide;  // null if no IDE was asked for
};

struct CycleEnd {
  bool progressed = false;
  bool has_more = false;  // it stopped at its limit of tickets
  std::string queue_status = "idle";
  std::string waiting_ticket;
  bool reopened = false;  // a ticket that the queue had closed failed its check
  bool diagnostics_failed = false;
};

// Reads the settings afresh, then: stale tickets, others' completions, the scan, the queue, verification, idle work,
// the IDE.
CycleEnd run_cycle(const Caller& caller, const LoopRequest& request, LoopMemory& memory, bool wup_is_running);

}  // namespace korun
