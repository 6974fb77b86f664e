#pragma once

#include "config/topology.hpp"
#include "project/project.hpp"

namespace korun::compat {

struct ProjectTopology {
  Path folder;
  config::Topology topology;

  // In koru's shape, with what is installed of each component.
  Json describe() const;
};

// Applies the switches, if there are any, and gives the outcome.
Result<ProjectTopology> project_topology(const project::Caller& caller,
                                         const std::vector<config::TopologySwitch>& switches);

}  // namespace korun::compat
