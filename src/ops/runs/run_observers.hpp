#pragma once

#include "ops/runs/work.hpp"

namespace korun::ops {

// Follows one call of run_queue, and cannot fail it.
class RunObserver {
 public:
  virtual ~RunObserver() = default;

  virtual void ticket_settled(const queue::Settled& settled) = 0;  // one call at a time
  virtual void finished(const RunResult& result) = 0;
};

// Either may be empty.
struct RunObservers {
  // The project and the request outlive what it gives.
  std::function<std::unique_ptr<RunObserver>(const project::Project&, const RunRequest&)> started;
  std::function<void(const queue::QueueOptions&, const std::vector<queue::Settled>& next, const Scope&)> previewed;
};

// Those of the whole process, as the command line, the chat, HTTP and MCP all start runs. Set them before any thread
// starts.
inline RunObservers& run_observers() {
  static RunObservers observers;
  return observers;
}

}  // namespace korun::ops
