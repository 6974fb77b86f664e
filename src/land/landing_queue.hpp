#pragma once

#include <condition_variable>

#include "land/joint_landing.hpp"

namespace korun::land {

// Where verified candidates wait to land. Those that wait at the same time share one run of the gates, and are halved
// until each half passes or stands alone. Threads may share it.
class LandingQueue {
 public:
  // `run_env` must outlive it.
  explicit LandingQueue(const RunEnv& run_env) : run_env_(run_env) {}

  // As `land`.
  Result<Landing> land(const tickets::Ticket& ticket, verify::Job job, StoredCandidate& stored, const Context& context);

 private:
  const RunEnv& run_env_;
  std::mutex mutex_;  // guards the rest
  std::condition_variable turn_ended_;
  std::vector<PendingLanding*> waiting_;
  bool has_leader_ = false;
};

}  // namespace korun::land
