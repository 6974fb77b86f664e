#pragma once

#include "project/project.hpp"

namespace korun::ops {

struct WorkerRequest {
  std::string url;  // in place of fleet.url
  int slots = 1;
  Strings tags;
  std::string name;  // the machine's and the process's, if empty
};

// Works a fleet's jobs in the caller's folder. After a stop it finishes those that it has.
Result<> work_for_fleet(const project::Caller& caller, const WorkerRequest& request);

// {workers: [{name, version, tags, slots, draining, jobs}], jobs: [{id, name, ticket, lane, tags, worker, seconds}],
// total_jobs}. It lists the first 200 jobs.
Result<Json> describe_fleet(const project::Caller& caller, const std::string& url);

}  // namespace korun::ops
