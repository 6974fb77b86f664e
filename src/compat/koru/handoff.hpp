#pragma once

#include "ops/runs/brief.hpp"

namespace korun::compat {

struct Handoff {
  std::string prompt;
  Path file;
};

// Saves the brief where an agent can be pointed at it.
Result<Handoff> save_handoff(project::Project& project, const ops::BriefRequest& request);

// One of detect_agents: that of this id or, with none, the recommended one. Fault::bad_input if it cannot be launched.
Result<Json> launchable_agent(const Path& project, const std::string& id);
// Gives this process and its terminal to the agent, with git held to the policy. Returns only on failure.
Result<> launch_agent(const project::Project& project, const Json& agent, const Handoff& handoff);

}  // namespace korun::compat
