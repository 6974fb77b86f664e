#pragma once

#include "project/project.hpp"
#include "tickets/pipeline.hpp"

// koru's commands that fill and tidy the store. The reports have koru's keys.
namespace korun::compat {

// In the caller's own folder, whether or not one above it is a project.
Result<tickets::StoredPipeline> bootstrap_project(const project::Caller& caller, const Path& file,
                                                  const std::string& sprint, bool replace);

struct GarbageRequest {
  bool apply = false;
  int max_age_days = 30;
  int keep_last = 0;  // for each status
  std::string statuses = "blocked,done,failed";
  std::string sprint = "current";
  bool keep_no_copies = false;
};

// Removes tickets that ended long ago. {dry_run, candidates, removed, kept, archived_to, errors}
Result<Json> collect_garbage(const project::Caller& caller, const GarbageRequest& request);

struct CleanupRequest {
  bool apply = false;
  bool include_names = false;
  bool include_active = false;
  double min_age_days = 0;
  std::string reason = "swept by koru queue clean";
};

// Closes the current sprint's test fixtures. {dry_run, candidates, applied, failed, skipped_active}, and their counts.
Result<Json> close_fixtures(const project::Caller& caller, const CleanupRequest& request);

}  // namespace korun::compat
