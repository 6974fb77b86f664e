#pragma once

#include "run/fleet/worker_project.hpp"

namespace korun::fleet {

// Takes jobs until `context` stops, and then finishes those that it has. It emits worker.ready, worker.took,
// worker.fetched, worker.ended and worker.draining.
Result<> run_worker(const WorkerSetup& setup, const Context& context);

}  // namespace korun::fleet
