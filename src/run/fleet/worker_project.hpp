#pragma once

#include <shared_mutex>

#include "config/fleet_settings.hpp"
#include "run/fleet/payloads.hpp"
#include "run/lanes/attempt.hpp"

namespace korun {

struct WorkerSetup {
  std::string name;
  Path folder;
  Settings settings;
  FleetSettings fleet;
  WorkerLimits limits;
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
    std::shared_ptr<const ProjectEnv> env;
    Job job;
    Lane lane;
    Baseline baseline;
  };

  // All that comes before a lane's work. An error here is this worker's, and another may do better.
  Result<Ready> prepare(const Json& order, const Context& context);

 private:
  Result<Site> open_site(const std::string& prefix, const Context& context);
  Result<Tree> fetch_tree(const ObjectId& id, const Context& context);
  Result<> open_env(const Json& order, const Settings& settings, const Context& context);
  Result<> tidy();

  const WorkerSetup& setup_;
  const Broker& broker_;
  std::string project_;
  std::shared_mutex in_use_;  // by each job; tidying needs it alone
  std::mutex mutex_;          // guards the rest
  std::optional<Site> site_;
  Sandbox sandbox_;
  Tree tree_;  // the latest
  Json setup_of_env_;
  std::shared_ptr<ProjectEnv> env_;
  std::size_t jobs_since_tidying_ = 0;
};

}  // namespace korun
