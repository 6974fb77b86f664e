#include "compat/koru/pipelines.hpp"

namespace korun::compat {
namespace {

ops::SwitchedOff switched_off_by(const config::Topology& topology) {
  return {.loop = topology.why_loop_is_off(),
          .scan = topology.why_off("scan:on-change"),
          .queue = topology.why_off("autoloop:queue"),
          .ide = topology.why_off("autopilot:drive")};
}

}  // namespace

Result<ops::SwitchedOff> read_pipeline_switches(const Path& project) {
  return switched_off_by(TRY(config::load_topology(project)));
}

Result<ops::SwitchedOff> LoopPipelines::read_switches(const Path& project) {
  if (!obeys_) return {};
  last_ = TRY(config::load_topology(project));
  return switched_off_by(*last_);
}

bool LoopPipelines::is_on(const Path& project, std::string_view pipeline) {
  std::ignore = read_switches(project);
  return !last_ || last_->why_off(pipeline).empty();
}

bool LoopPipelines::allows_component(const std::string& id) const {
  return !last_ || !last_->components.contains(id) || last_->component_enabled(id);
}

}  // namespace korun::compat
