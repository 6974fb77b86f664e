#pragma once

#include <shared_mutex>

#include "config/fleet_settings.hpp"
#include "run/fleet/payloads.hpp"
#include "run/lanes/attempt.hpp"

namespace korun::fleet {

struct WorkerSetup {
  std::string name;
  Path folder;
  config::Settings settings;
  config::FleetSettings fleet;
  config::WorkerLimits limits;
  Secrets secrets;
  int slots = 1;
  Strings tags;  // sorted
};

// What a worker keeps of one project: its snapshots, warm slots, dependency layers and the results of its gates.
// Threads may share it.
class WorkerProject {
 public:
  // The references must outlive it. `project` must be fit for a file's name.
  WorkerProject(const WorkerSetup& setup, const Broker& broker, std::string project)
      : setup_(setup), broker_(broker), project_(std::move(project)) {}

  struct Ready {
    std::shared_lock<std::shared_mutex> in_use;
    std::shared_ptr<const verify::ProjectEnv> env;
    verify::Job job;
    lanes::Lane lane;
    verify::Baseline baseline;
  };

  // All that comes before a lane's work. An error here is this worker's, and another may do better.
  Result<Ready> prepare(const Json& order, const Context& context);

 private:
  Result<workspace::Site> open_site(const std::string& prefix, const Context& context);
  Result<workspace::Tree> fetch_tree(const ObjectId& id, const Context& context);
  Result<> open_env(const Json& order, const config::Settings& settings, const Context& context);
  Result<> tidy();

  const WorkerSetup& setup_;
  const Broker& broker_;
  std::string project_;
  std::shared_mutex in_use_;  // by each job; tidying needs it alone
  std::mutex mutex_;          // guards the rest
  std::optional<workspace::Site> site_;
  workspace::Sandbox sandbox_;
  workspace::Tree tree_;  // the latest
  Json setup_of_env_;
  std::shared_ptr<verify::ProjectEnv> env_;
  std::size_t jobs_since_tidying_ = 0;
};

}  // namespace korun::fleet
