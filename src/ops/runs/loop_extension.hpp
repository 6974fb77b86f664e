#pragma once

#include "ops/ide/ide_lane.hpp"
#include "ops/runs/loop_rules.hpp"
#include "ops/runs/work.hpp"
#include "run/executors/direct_executor.hpp"

// How others follow the endless loop, and add steps to it.
namespace korun::ops {

enum class ScanSkip { switched_off, nothing_changed, too_soon };

struct ScanCounts {
  std::size_t found = 0;
  std::size_t filed = 0;
  bool is_after_idle = false;
};

struct QueueRound {
  RunResult result;
  std::size_t worked = 0;
  bool is_switched_off = false;
};

// Told of each thing as it happens, on the loop's own thread.
class LoopObserver {
 public:
  virtual ~LoopObserver() = default;

  virtual void cycle_started(int number) = 0;
  virtual void step_failed(std::string_view step, const Error& error) = 0;
  virtual void stale_released(std::size_t count, Duration stale_after) = 0;
  virtual void scan_skipped(ScanSkip why, int clean_scans) = 0;
  virtual void scanned(const ScanCounts& counts) = 0;
  virtual void queue_worked(const QueueRound& round, const Context& context) = 0;
  // `ide` is null if the loop has none.
  virtual void cycle_ended(const IdeDecision* ide) = 0;
  virtual void sleeping(Duration longest) = 0;
  virtual void loop_ended(LoopEnd why) = 0;
};

// What a step is given. It is valid only during the call.
struct CycleContext {
  const project::Project& project;
  const executors::ExecutorEnv& executor_env;
  const Strings& closed;  // the ids of the tickets that this cycle's queue has closed
  const IdeDecision& ide;
  CycleOutcome& outcome;
};

struct LoopStep {
  enum class When {
    before_scan,
    after_queue,
    on_discovery,  // the queue is idle, and a second scan has filed nothing
    before_ide,
    last,  // even if the whole loop is switched off
  };

  When when;
  std::string name;
  // An error is reported under that name, and the cycle goes on.
  std::function<Result<>(const CycleContext&)> run;
};

struct LoopExtension {
  std::shared_ptr<LoopObserver> observer;  // never null
  std::vector<LoopStep> steps;             // those of one `when` run in this order
  Environment environment;                 // of shell tickets
  Strings watched_files;                   // these wake the loop, even if git ignores them
  Strings ignored_files;                   // globs; these do not
};

// Called once, just before the first cycle. The project outlives what it gives.
using MakeLoopExtension = std::function<Result<LoopExtension>(const project::Project&)>;

}  // namespace korun::ops
