#pragma once

#include "project/project.hpp"

namespace korun::ops {

struct Initialised {
  Path folder;
  Strings written;
  Strings notices;
};

struct InitRequest {
  bool again = false;    // in a project that exists: add what is missing, and let a pipeline replace the sprint
  bool shares = false;   // git may track the tickets
  std::string pipeline;  // a flat pipeline file to take the tickets from
  std::string sprint = "current";
  std::string agent_lane;  // as for set_agent_lane; empty to leave the scripts alone
};

// Makes the caller's folder a project, and trusts what it wrote. It overwrites no setting.
Result<Initialised> initialise_project(const project::Caller& caller, const InitRequest& request);

// Writes shell-env.sh and run-autonomous.sh for that lane; "none" removes them.
Result<Initialised> set_agent_lane(const project::Caller& caller, const std::string& lane);

// Gives the sensitive keys that were new or changed.
Result<Strings> trust_project(const project::Caller& caller);

}  // namespace korun::ops
