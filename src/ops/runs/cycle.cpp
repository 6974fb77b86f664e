#include "ops/runs/cycle.hpp"

#include "config/state_folder.hpp"
#include "run/queue/stale_tickets.hpp"

namespace korun::ops {

CycleOutcome Cycle::run(const project::Caller& caller) {
  observer().cycle_started(++state_.cycle);
  if (step("open", [&] { return open(caller); })) {
    if (off_at_start_.loop.empty()) {
      take_steps();
    } else {
      // These two then only report that they are off.
      step("scan", [&] { return scan_before_queue(); });
      work_queue();
    }
    take_extension_steps(LoopStep::When::last);
  }
  observer().cycle_ended(state_.ide ? &ide_ : nullptr);
  return outcome_;
}

void Cycle::take_steps() {
  if (state_.ide) step("ide", [&] { return settle_ide(); });
  step("stale", [&] { return release_stale_tickets(); });
  take_extension_steps(LoopStep::When::before_scan);
  if (request_.rules.scans) step("scan", [&] { return scan_before_queue(); });
  work_queue();
  take_extension_steps(LoopStep::When::after_queue);
  if (outcome_.is_idle && request_.rules.scans_after_idle) step("discovery", [&] { return discover_work(); });
  take_extension_steps(LoopStep::When::before_ide);
  if (state_.ide && !step("ide", [&] { return drive_ide(); })) ide_.decision = "failed";
}

void Cycle::take_extension_steps(LoopStep::When when) {
  const CycleContext cycle{*project_, runner_->executor_env(), closed_, ide_, outcome_};
  for (const auto& each : extension_.steps) {
    if (each.when == when) step(each.name, [&] { return each.run(cycle); });
  }
}

bool Cycle::step(std::string_view name, const std::function<Result<>()>& work) const {
  if (project_ && context().stop.stop_requested()) return false;
  const auto done = work();
  if (done || done.error().fault == Fault::cancelled) return done.has_value();
  if (project_) context().emit(events::StepFailed{fmt::format("{}_failed", name), done.error().message});
  observer().step_failed(name, done.error());
  return false;
}

Result<> Cycle::open(const project::Caller& caller) {
  project_ = TRY(project::Project::open_initialised(caller));
  off_at_start_ = TRY(request_.run.read_switches(project_->folder));
  project_->start_journal();
  runner_ = TRY(QueueRunner::open(*project_, request_.run));
  if (now() < state_.lanes_paused_until)
    runner_->pause_lanes("its lane is out of action until " + iso_time(state_.lanes_paused_until));
  return {};
}

SwitchedOff Cycle::switched_off() const { return request_.run.read_switches(project_->folder).value_or(off_at_start_); }

Result<> Cycle::release_stale_tickets() const {
  const Duration limit = project_->settings.stale_after;
  const Strings ids =
      TRY(queue::release_stale(config::state_folder_of(project_->folder), project_->store, limit, context()));
  if (!ids.empty()) observer().stale_released(ids.size(), limit);
  return {};
}

Result<> Cycle::settle_ide() {
  auto settled = state_.ide->settle(*project_);
  if (is_ide_at_work() || (state_.ide->takes_all_tickets() && request_.run.lanes.empty() && switched_off().ide.empty()))
    runner_->pause_lanes("it waits for the IDE");
  return settled;
}

Result<> Cycle::drive_ide() {
  if (!switched_off().ide.empty()) {
    ide_.decision = "skipped(topology)";
  } else if (outcome_.checks_failed && request_.ide.skips_after_failed_diagnostics) {
    ide_.decision = "skipped(diagnostics_fail)";
  } else {
    ide_ = TRY(state_.ide->drive(*project_, waiting_, outcome_.progressed || outcome_.has_more));
  }
  return {};
}

}  // namespace korun::ops
