#pragma once

#include <thread>

#include "project/project.hpp"

namespace korun::compat {

struct WupOptions {
  bool watches = true;  // where it is installed and configured
  bool files_tickets = true;
  std::string ticket_queue = "default";

  // The options of `wup watch`, under its names.
  std::string mode = "testql";
  std::string deps = "deps.json";
  std::string scenarios_dir = "testql-scenarios";
  std::string testql_bin = "testql";
  std::string track_dir = ".wup/tracks";
  std::string config;
  int debounce = 2;
  int cooldown = 300;
  int quick_limit = 3;
  double cpu_throttle = 0.8;
};

// Runs `wup watch` beside the loop, for as long as it lives. If that ends by itself, it is started again a minute
// later.
class WupWatcher {
 public:
  // Starts nothing unless wup is installed and configured, and the project is trusted. `project` must outlive it.
  WupWatcher(const project::Project& project, const WupOptions& options);

  bool is_running() const { return running_; }

 private:
  std::atomic<bool> running_ = false;
  std::jthread thread_;
};

}  // namespace korun::compat
