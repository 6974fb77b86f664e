#include "ops/runs/autonomous.hpp"

#include "ops/runs/cycle.hpp"
#include "ops/runs/loop_lock.hpp"
#include "ops/runs/loop_sleeper.hpp"
#include "ops/setup/setup.hpp"

namespace korun::ops {
namespace {

LoopEnd run_cycles(const project::Caller& caller, LoopRequest& request, const LoopExtension& extension,
                   LoopState& state) {
  for (LoopSleeper sleeper(caller, request.rules, extension); !caller.stop.stop_requested();) {
    const CycleOutcome outcome = Cycle(request, extension, state).run(caller);
    request.run.reset_budget = false;
    if (caller.stop.stop_requested()) break;
    if (const auto end = why_loop_ends(request.rules, outcome, state.cycle)) return *end;
    sleeper.sleep_after(outcome, state);
  }
  return LoopEnd::stopped;
}

}  // namespace

Result<LoopEnd> run_autonomous(const project::Caller& caller, LoopRequest request,
                               const MakeLoopExtension& make_extension) {
  project::Caller unattended = caller;
  unattended.folder = tickets::find_project(caller.folder).value_or(caller.folder);
  if (request.force_init || !tickets::Store(unattended.folder, {}).initialised()) {
    const Initialised set_up = TRY(initialise_project(unattended, {.again = true}));
    for (const auto& text : set_up.notices) caller.sink({events::Notice{text}});
  }
  const auto project = TRY(project::Project::open_initialised(unattended));
  TRY(project->require_trust());
  unattended.confirm = {};
  std::optional<FileLock> only_loop;
  if (!request.allows_duplicate) only_loop = TRY(become_only_loop(*project, request.replaces_existing));
  project->start_journal();
  LoopState state;
  state.ide = TRY(IdeLane::open(*project, request.ide));
  const LoopExtension extension = TRY(make_extension(*project));
  request.run.endless = true;
  request.run.environment = extension.environment;
  const LoopEnd end = run_cycles(unattended, request, extension, state);
  extension.observer->loop_ended(end);
  return end;
}

}  // namespace korun::ops
