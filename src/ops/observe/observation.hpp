#pragma once

#include "project/project.hpp"
#include "util/process/process_mark.hpp"

// The relay, the capture agent and the dashboard, run in the background. The record of them is in the state folder,
// where neither a clone nor the deletion of .koru/ can change it.
namespace korun::ops {

struct ObservationRequest {
  std::string relay_host = "127.0.0.1";
  int relay_port = 9876;       // or any free one, if it is taken
  std::string dashboard_host;  // these two as for `korun serve`, if not given
  std::optional<int> dashboard_port;
  double interval_seconds = 0;
};

struct ObservedPart {
  std::string name;  // relay, vision or dashboard
  ProcessMark process;
  std::string url;  // the dashboard's is the grid's, with the token
  Path log;
  bool alive = false;
};

using Observation = std::vector<ObservedPart>;

Result<Observation> observation_status(const project::Caller& caller);
// Ends an earlier one first. Returns once the first frame has been delivered; on a failure nothing is left running.
Result<Observation> start_observation(const project::Caller& caller, const ObservationRequest& request);
// Ends what start_observation started, and deletes the frames. Gives the parts as they were before.
Result<Observation> stop_observation(const project::Caller& caller);

}  // namespace korun::ops
