#pragma once

#include "project/project.hpp"

namespace korun::compat {

struct MultiRepoRequest {
  std::string command;  // split into words; no shell runs it
  Path workspace;
  std::string include = "semcod/*";  // a star crosses folders
  int max_rounds = 3;
  int jobs = 1;
  Duration timeout = std::chrono::hours(1);  // for one run
};

struct MultiRepoRun {
  struct Outcome {
    Path folder;
    bool succeeded = false;
    std::string output;  // of its last run
  };
  std::vector<Outcome> repositories;  // sorted
  int rounds = 0;
};

// Runs a command in each matching repository, then again in those where it failed.
Result<MultiRepoRun> run_in_repositories(const project::Caller& caller, const MultiRepoRequest& request);

}  // namespace korun::compat
