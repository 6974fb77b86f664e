#pragma once

#include "ops/runs/autonomous.hpp"
#include "ops/runs/queue_runner.hpp"

namespace korun::ops {

// What one cycle of the endless loop leaves for the next.
struct LoopState {
  int cycle = 0;
  bool files_changed = true;  // since the gates' findings were all filed
  int clean_scans = 0;
  std::optional<Stopwatch> since_idle_scan;
  std::set<std::string> noticed;  // why tickets wait
  int lane_outages = 0;
  Time lanes_paused_until;
  std::unique_ptr<IdeLane> ide;  // null if no IDE was asked for
};

// One turn of the loop. It opens the project afresh, so changed settings and trust count from here on.
class Cycle {
 public:
  // The references must outlive it.
  Cycle(const LoopRequest& request, const LoopExtension& extension, LoopState& state)
      : request_(request), extension_(extension), state_(state) {}

  CycleOutcome run(const project::Caller& caller);

 private:
  // Reports a failure. False after one, and after a stop.
  bool step(std::string_view name, const std::function<Result<>()>& work) const;
  void take_steps();
  void take_extension_steps(LoopStep::When when);
  Result<> open(const project::Caller& caller);
  // Read each time, as the queue may have worked for hours since the cycle began.
  SwitchedOff switched_off() const;
  Result<> release_stale_tickets() const;
  bool is_ide_at_work() const { return state_.ide && state_.ide->has_ticket(); }
  Result<> settle_ide();
  Result<> drive_ide();

  // In cycle_scan.cpp.
  Result<> scan_before_queue();
  Result<> discover_work();
  Result<std::size_t> scan(bool is_after_idle);  // gives how many tickets it filed
  Result<> scan_gates(std::size_t limit, queue::Filing& filing);

  // In cycle_queue.cpp.
  void work_queue();
  void note_queue_outcome(const QueueRound& round);
  void pause_failing_lanes(const RunResult& result);
  void notice_why_tickets_wait(std::vector<queue::Settled> tickets);

  const Context& context() const { return project_->context; }
  LoopObserver& observer() const { return *extension_.observer; }

  const LoopRequest& request_;
  const LoopExtension& extension_;
  LoopState& state_;
  std::unique_ptr<project::Project> project_;
  SwitchedOff off_at_start_;
  std::unique_ptr<QueueRunner> runner_;
  CycleOutcome outcome_;
  Strings closed_;
  Strings waiting_;
  IdeDecision ide_;
};

}  // namespace korun::ops
