#pragma once

#include "config/topology.hpp"
#include "project/project.hpp"

namespace korun {

struct ProjectTopology {
  Path folder;
  Topology topology;

  // In koru's shape, with what is installed of each component.
  Json describe() const;
};

// Applies the switches, if there are any, and gives the outcome.
Result<ProjectTopology> project_topology(const Caller& caller, const std::vector<TopologySwitch>& switches);

}  // namespace korun
