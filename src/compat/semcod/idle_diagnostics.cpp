#include "compat/semcod/idle_diagnostics.hpp"

#include "compat/semcod/check_tickets.hpp"
#include "util/formats/yaml.hpp"
#include "util/process/process.hpp"

namespace korun::compat {
namespace {

constexpr std::string_view idle_check_table =
#include "compat/semcod/idle_checks.yaml.inc"
    ;

bool idle_check_applies(const Json& check, std::string_view profile, const Path& project) {
  constexpr std::array<std::string_view, 3> profiles = {"quick", "full", "deep"};
  return std::ranges::find(profiles, text_at(check, "from")) <= std::ranges::find(profiles, profile) &&
         path_exists(project / text_at(check, "needs")) && find_program(strings_at(check, "run")[0], variable("PATH"));
}

Result<CheckResults> run_idle_checks(const ops::CycleContext& cycle, std::string_view profile,
                                     const LoopPipelines& pipelines) {
  const project::Project& project = cycle.project;
  CheckResults results;
  for (const auto& check : TRY(parse_yaml(idle_check_table, "the idle checks"))) {
    const std::string id = text_at(check, "id");
    if (!pipelines.allows_component(id) || !idle_check_applies(check, profile, project.folder)) continue;
    if (const std::string obstacle = TRY(cycle.executor_env.lacks_trust()); !obstacle.empty())
      return fail("{}: {}", id, obstacle);
    const Strings argv = strings_at(check, "run");
    project.context.progress("checking: " + id);
    const Exit exit = TRY(run_process({.argv = argv, .cwd = project.folder}, project.context));
    if (exit.succeeded()) {
      results.passed.push_back(id);
    } else {
      results.failed.push_back({id, fmt::format("`{}` exits with {}:\n{}", join(argv, " "), exit.code,
                                                head_and_tail(cycle.executor_env.cleaned(trim(exit.out)), 4000))});
    }
  }
  return results;
}

}  // namespace

Result<> IdleDiagnostics::check(const ops::CycleContext& cycle) {
  const bool is_idle = cycle.outcome.is_idle;
  const bool is_due = !since_last_ || to_seconds(since_last_->elapsed()) >= interval_seconds_;
  std::string& status = report_.status().cycle.diagnostics;
  CheckResults results;
  if (is_idle && (options_.profile == "off" || !pipelines_.is_on(cycle.project.folder, "idle-diagnostics"))) {
    status = "off";
  } else if (is_idle && is_due) {
    results = TRY(run_idle_checks(cycle, options_.profile, pipelines_));
    since_last_.emplace();
    cycle.outcome.checks_failed = !results.failed.empty();
    status = results.failed.empty() ? "ok" : "failed";
  }
  Strings failed;
  for (const auto& each : results.failed) failed.push_back(each.name);
  report_.send("DiagnosticsCompleted", {{"status", status}, {"failed", failed}, {"passed", results.passed}});
  if (!options_.files_tickets) return {};
  return keep_check_tickets(cycle.project, results, options_.ticket_queue, options_.ticket_priority);
}

}  // namespace korun::compat
