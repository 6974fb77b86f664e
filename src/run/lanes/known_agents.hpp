#pragma once

#include "run/lanes/lane.hpp"

// Coding agents that people already have, as rows of agents.yaml.
namespace korun::lanes {

// Each agent's name, and NAME-acp for those that can speak ACP.
Strings agent_lane_names();
// Of the agents whose program is on PATH.
Strings installed_agents();

// For a lane that is named like a known agent, names one, or has an `acp` command. Fault::bad_input if it is none of
// these, or its program is missing.
Result<Lane> agent_lane(const config::LaneSettings& settings, const config::ToolSettings& tools);

}  // namespace korun::lanes
