#pragma once

#include "config/topology.hpp"
#include "ops/runs/work.hpp"

// The topology's pipelines, as switches for the parts of a run.
namespace korun::compat {

// For RunRequest::read_switches.
Result<ops::SwitchedOff> read_pipeline_switches(const Path& project);

// The same for a loop that may disobey the topology, and has steps of its own to switch.
class LoopPipelines {
 public:
  explicit LoopPipelines(bool obeys) : obeys_(obeys) {}

  Result<ops::SwitchedOff> read_switches(const Path& project);
  // Reads the file again; if that has broken, it counts as it last was.
  bool is_on(const Path& project, std::string_view pipeline);
  // As it was last read. True for a component that it does not know.
  bool allows_component(const std::string& id) const;

 private:
  bool obeys_;
  std::optional<config::Topology> last_;
};

}  // namespace korun::compat
