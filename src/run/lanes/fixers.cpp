#include "run/lanes/fixers.hpp"

#include "run/lanes/lane.hpp"

namespace korun::lanes {

workspace::SlotCommand Fixing::command(const project::CommandEnv& command_env) const {
  return {.argv = verify::script_with_paths(gate, gate.fix, files),
          .environment = gate.folder.empty() ? command_env.environment : gate.environment,
          .timeout = gate.timeout,
          .mounts = command_env.mounts};
}

std::vector<Fixing> fixers_for(const project::Checks& checks, const Target& target) {
  std::vector<Fixing> all;
  for (const auto& gate : checks.gates) {
    Strings files;
    for (const auto& aim : target) {
      // A tool may report more than source files: ruff formats notebooks, and the code in Markdown.
      const bool is_its_file = aim.gate == gate.name || (gate.covers(aim.name) && aim.name.starts_with(gate.folder));
      if (aim.kind == Item::Kind::finding && is_its_file && !has(files, aim.name)) files.push_back(aim.name);
    }
    if (!gate.fix.empty() && !files.empty()) all.push_back({gate, std::move(files)});
  }
  return all;
}

std::vector<Fixing> formatters_for(const project::Checks& checks, const workspace::Repository& repository,
                                   const Reports& baseline, const Patch& patch) {
  std::vector<Fixing> all;
  for (const auto& gate : checks.gates) {
    if (gate.report != lang::ReportFormat::files || gate.fix.empty() || !report_of(baseline, gate.name).fault.empty())
      continue;
    Strings files;
    for (const auto& change : patch) {
      const std::string path(workspace::in_project(repository, change.path));
      const bool is_file =
          change.after && change.after->mode != FileMode::link && change.path.starts_with(repository.prefix);
      const bool was_tidy = red_items({gate.name, Item::Kind::finding, path}, report_of(baseline, gate.name)).empty();
      if (is_file && was_tidy && gate.covers(path) && !gate.skip.match(path)) files.push_back(path);
    }
    if (!files.empty()) all.push_back({gate, std::move(files)});
  }
  return all;
}

Result<std::string> run_fixers(const Assignment& assignment, const std::vector<Fixing>& fixings,
                               const Context& context) {
  std::string output;
  for (const auto& fixing : fixings) {
    context.progress("running " + fixing.gate.tool);
    output += TRY(assignment.slot.run(fixing.command(assignment.command_env), context)).out;
  }
  return output;
}

Lane fixers_lane(const project::Checks& checks) {
  const auto has_fixer = [&checks](const Aim& aim) {
    const lang::Gate* gate = checks.find(aim.gate);
    return aim.kind == Item::Kind::finding && gate != nullptr && !gate->fix.empty();
  };
  const auto work = [](const Assignment& assignment, const Context& context) -> Result<LaneEnd> {
    std::string output = TRY(run_fixers(assignment, fixers_for(assignment.checks, assignment.target), context));
    return LaneEnd{std::move(output)};
  };
  return {.name = "fixers",
          .mechanical = true,
          .suits = [has_fixer](const Target& target) { return std::ranges::any_of(target, has_fixer); },
          .work = work};
}

}  // namespace korun::lanes
