#pragma once

#include "util/core/scope.hpp"
#include "util/os/files.hpp"

namespace korun::config {

constexpr std::string_view topology_file = ".koru/topology.yaml";

// Which tools, and which pipelines made of them, are switched on. Ids are in lower case.
struct Topology {
  Json components;  // id to {enabled, kind, role}
  Json pipelines;   // id to {enabled, description, components, trigger}

  // These two are false for an unknown id.
  bool component_enabled(std::string_view id) const;
  bool pipeline_enabled(std::string_view id) const;
  // Why the loop must leave that pipeline out; empty if it runs. None runs without the components koru and planfile.
  std::string why_off(std::string_view pipeline) const;
  // The same for the loop as a whole.
  std::string why_loop_is_off() const;
  // None if the pipeline is itself off or unknown.
  Strings enabled_components(std::string_view pipeline) const;
  // True unless there is a pipeline "gate:NAME" and it is off, or all its components are.
  bool allows_gate(std::string_view name) const;
};

// The defaults, under the project's file if it has one.
Result<Topology> load_topology(const Path& project);

struct TopologySwitch {
  std::string section;  // "components" or "pipelines"
  std::string id;
  bool enabled = true;
};

// Changes only the values named, so comments stay, as do switches that others make at the same time. An unknown id is
// refused, and then nothing is written.
Result<> switch_topology(const Path& project, const std::vector<TopologySwitch>& switches, const Scope& scope);

}  // namespace korun::config
