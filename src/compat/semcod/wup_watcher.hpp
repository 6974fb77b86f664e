#pragma once

#include <thread>

#include "ops/runs/autonomous.hpp"

namespace korun {

// Runs `wup watch` beside the loop, for as long as it lives. If that ends by itself, it is started again a minute
// later.
class WupWatcher {
 public:
  // Starts nothing unless wup is installed and configured, and the project is trusted. `project` must outlive it.
  WupWatcher(const Project& project, const WupOptions& options);

  bool is_running() const { return running_; }

 private:
  std::atomic<bool> running_ = false;
  std::jthread thread_;
};

}  // namespace korun
