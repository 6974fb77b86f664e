#include "ops/runs/loop_sleeper.hpp"

#include "config/trust.hpp"
#include "lang/toolchain.hpp"
#include "util/core/heap.hpp"

namespace korun::ops {
namespace {

Strings files_that_wake(const Path& project, const LoopExtension& extension) {
  Strings files = {".planfile/sprints", std::string(config::policy_file), "koru.yaml", config::trust_file(project),
                   tickets::trusted_commands_file(project)};
  append(files, extension.watched_files);
  return files;
}

Strings files_that_never_wake(const LoopExtension& extension) {
  workspace::Needs needs = lang::toolchain_needs();
  append(needs.litter, needs.dependency_folders);
  append(needs.litter, extension.ignored_files);
  return needs.litter;
}

Duration time_until(Time due) { return std::chrono::ceil<Duration>(due - now()); }

}  // namespace

LoopSleeper::LoopSleeper(const project::Caller& caller, const LoopRules& rules, const LoopExtension& extension)
    : rules_(rules),
      observer_(*extension.observer),
      stop_(caller.stop),
      watch_(caller.folder, files_that_wake(caller.folder, extension), files_that_never_wake(extension)),
      mark_(watch_.look(stop_)) {}

void LoopSleeper::sleep_after(const CycleOutcome& outcome, LoopState& state) {
  stagnant_cycles_ = outcome.progressed ? 0 : stagnant_cycles_ + 1;
  PauseFacts facts{stagnant_cycles_, outcome.has_more, time_until(state.lanes_paused_until)};
  if (const auto due = state.ide ? state.ide->wake_at() : std::nullopt) facts.ide_due_in = time_until(*due);
  const Duration pause = pause_before_next_cycle(rules_, facts);
  const Duration delay = file_change_delay(quick_wakeups_);
  const Stopwatch asleep;
  workspace::ChangeWatch::Mark next = watch_.look(stop_);
  // A ticket that failed its check is not run again at once, although reopening it was a change.
  if (outcome.reopened) mark_.signals = next.signals;
  if (delay > Duration::zero() && next.signals == mark_.signals)
    next = watch_.wait(next, std::min(pause, delay), stop_, workspace::ChangeWatch::Heed::signals);
  const Stopwatch listening;
  if (next == mark_) {
    observer_.sleeping(pause);
    return_freed_memory();
    next = watch_.wait(mark_, pause - asleep.elapsed(), stop_);
  }
  const bool files_changed = next.files != mark_.files;
  quick_wakeups_ = files_changed && !outcome.progressed && listening.elapsed() < quick_wakeup ? quick_wakeups_ + 1 : 0;
  state.files_changed = state.files_changed || files_changed;
  if (state.ide && files_changed && quick_wakeups_ < 2) state.ide->note_file_change();
  mark_ = std::move(next);
}

}  // namespace korun::ops
