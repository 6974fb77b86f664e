#include "lanes/lane.hpp"

namespace korun {
namespace {

Result<LaneEnd> run_fixers(const Assignment& assignment, const Context& context) {
  LaneEnd end;
  // Every fixer in turn, as mending a finding can leave a file for the formatter.
  for (const auto& gate : assignment.checks.gates) {
    Strings files;
    for (const auto& aim : assignment.target) {
      const bool fixable = aim.kind == Item::Kind::finding && gate.fixable.match(aim.name);
      if (fixable && !has(files, aim.name)) files.push_back(aim.name);
    }
    if (!gate.fix.empty() && !files.empty()) end.output += TRY(run_fixer(assignment, gate, files, context));
  }
  return end;
}

}  // namespace

Result<std::string> run_fixer(const Assignment& assignment, const Gate& gate, const Strings& files,
                              const Context& context) {
  context.progress("running " + gate.tool);
  const SlotCommand command{.argv = script_with_paths(gate.fix, files),
                            .environment = assignment.surroundings.environment,
                            .timeout = gate.timeout,
                            .mounts = assignment.surroundings.mounts};
  return TRY(assignment.slot.run(command, context)).out;
}

Lane fixers_lane(const Checks& checks) {
  const auto has_fixer = [&checks](const Aim& aim) {
    const Gate* gate = checks.find(aim.gate);
    return aim.kind == Item::Kind::finding && gate != nullptr && !gate->fix.empty();
  };
  return {.name = "fixers",
          .mechanical = true,
          .suits = [has_fixer](const Target& target) { return std::ranges::any_of(target, has_fixer); },
          .work = run_fixers};
}

}  // namespace korun
