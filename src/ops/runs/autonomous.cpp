#include "ops/runs/autonomous.hpp"

#include <unistd.h>

#include <csignal>

#include "config/state_folder.hpp"
#include "land/salvage.hpp"
#include "ops/runs/cycle.hpp"
#include "ops/runs/health.hpp"
#include "ops/runs/wup_watcher.hpp"
#include "ops/setup/setup.hpp"
#include "run/executors/post_run.hpp"
#include "run/lanes/ai_tools.hpp"
#include "util/core/heap.hpp"
#include "util/os/record.hpp"
#include "workspace/sandbox/changes.hpp"

namespace korun {
namespace {

Result<std::optional<FileLock>> become_only_loop(const Project& project, const LoopRequest& request) {
  if (request.allows_duplicate) return std::nullopt;
  const Path state = TRY(make_state_folder(project.folder));
  const Path lock_file = state / "loop.lock";
  // Whoever holds this one may read and write the holder's id, so the id is never that of an earlier holder.
  const FileLock entering = TRY(FileLock::acquire(state / "loop-entry.lock", project.context.stop));
  auto lock = TRY(FileLock::try_acquire(lock_file));
  if (!lock) {
    const Json holder = TRY(read_record(state / "loop.json", 1));
    const auto pid = static_cast<pid_t>(number_at(holder, "pid"));
    const bool is_near = pid > 0 && text_at(holder, "pid_space") == real_path("/proc/self/ns/pid").filename();
    if (!request.replaces_existing || !is_near || kill(pid, SIGTERM) != 0) {
      return fail(Fault::bad_input,
                  "another loop (process {}) is running in this project. Stop it, or add {}--allow-duplicate.", pid,
                  request.replaces_existing ? "" : "--replace-existing or ");
    }
    project.context.notice(fmt::format("stopping the loop that was running here (process {})", pid));
    lock = TRY(FileLock::acquire(lock_file, project.context.stop));
  }
  TRY(write_record(state / "loop.json", 1,
                   {{"pid", getpid()}, {"pid_space", real_path("/proc/self/ns/pid").filename()}}, Durability::cached));
  return lock;
}

// Twice as long for each cycle in a row that got nowhere.
Duration pause_after(int stagnant_cycles, const LoopRequest& request) {
  const bool endless = request.max_cycles == 0;
  double seconds = std::max(request.sleep_seconds, endless && stagnant_cycles > 1 ? 1.0 : 0.0);
  if (request.backs_off && stagnant_cycles > 1) {
    const double cap = request.max_sleep_seconds > 0 ? std::max(request.max_sleep_seconds, seconds) : 86400;
    seconds = std::min(std::ldexp(seconds, std::min(stagnant_cycles - 1, 20)), cap);
  }
  return from_seconds(seconds);
}

// Decides when the next cycle starts.
class Pacer {
 public:
  Pacer(const Caller& caller, const LoopRequest& request)
      : request_(request),
        stop_(caller.stop),
        watch_(caller.folder, signal_files(), litter()),
        mark_(watch_.look(stop_)) {}

  void wait_after(const CycleEnd& end, LoopMemory& memory) {
    stagnant_cycles_ = end.progressed ? 0 : stagnant_cycles_ + 1;
    Duration pause = end.has_more ? Duration::zero() : pause_after(stagnant_cycles_, request_);
    if (memory.lanes_rest_until > now())
      pause = std::min(pause, std::chrono::ceil<Duration>(memory.lanes_rest_until - now()));
    if (const auto due = memory.ide ? memory.ide->wake_at() : std::nullopt)
      pause = std::clamp(std::chrono::ceil<Duration>(*due - now()), Duration::zero(), pause);
    const Stopwatch asleep;
    ChangeWatch::Mark next = watch_.look(stop_);
    // A ticket that failed its check is not run again at once, although reopening it was a change.
    if (end.reopened) mark_.signals = next.signals;
    // A file that changes with every cycle, such as a log of the loop itself, is listened to ever later.
    if (echoes_ > 1 && next.signals == mark_.signals)
      next = watch_.wait(next, std::min(pause, Duration(500) * (1 << std::min(echoes_, 12))), stop_,
                         ChangeWatch::Heed::signals);
    const Stopwatch listening;
    if (next == mark_) {
      request_.report("Sleeping", {{"cycle", memory.cycle},
                                   {"seconds", to_seconds(pause)},
                                   {"queue_status", end.queue_status},
                                   {"waiting_ticket", end.waiting_ticket}});
      return_freed_memory();
      next = watch_.wait(mark_, pause - asleep.elapsed(), stop_);
    }
    const bool files_changed = next.files != mark_.files;
    echoes_ = files_changed && !end.progressed && listening.elapsed() < Duration(500) ? echoes_ + 1 : 0;
    memory.files_changed = memory.files_changed || files_changed;
    if (memory.ide && files_changed && echoes_ < 2) memory.ide->note_file_change();
    mark_ = std::move(next);
  }

 private:
  static Strings signal_files() {
    return {".planfile/sprints", std::string(policy_file), std::string(topology_file), std::string(wup_health_file),
            "koru.yaml"};
  }

  static Strings litter() {
    Needs needs = toolchain_needs();
    append(needs.litter, needs.dependency_folders);
    needs.litter.emplace_back("/.wup");
    return needs.litter;
  }

  const LoopRequest& request_;
  std::stop_token stop_;
  ChangeWatch watch_;
  ChangeWatch::Mark mark_;
  int stagnant_cycles_ = 0;
  int echoes_ = 0;
};

std::string run_cycles(const Caller& caller, LoopRequest request, LoopMemory& memory, const WupWatcher* wup) {
  for (Pacer pacer(caller, request); !caller.stop.stop_requested();) {
    const CycleEnd end = run_cycle(caller, request, memory, wup != nullptr && wup->is_running());
    request.run.reset_budget = false;
    if (caller.stop.stop_requested()) break;
    if (request.strict_diagnostics && end.diagnostics_failed) return "strict_diagnostics_failure";
    if (request.stops_on_waiting && end.queue_status == "waiting_input") return "waiting_input";
    if (memory.cycle == request.max_cycles) return "max_cycles";
    pacer.wait_after(end, memory);
  }
  return "signal";
}

}  // namespace

Result<std::string> run_autonomous(const Caller& caller, const LoopRequest& request) {
  Caller unattended = caller;
  unattended.folder = find_project(caller.folder).value_or(caller.folder);
  if (request.force_init || !Store(unattended.folder, {}).initialised()) {
    const Initialised set_up = TRY(initialise_project(unattended, {.again = true}));
    for (const auto& text : set_up.notices) caller.sink({events::Notice{text}});
  }
  const auto project = TRY(Project::open_initialised(unattended));
  TRY(project->require_trust());
  unattended.confirm = {};
  const auto only_loop = TRY(become_only_loop(*project, request));
  project->start_journal();
  LoopRequest settled = request;
  settled.run.obeys_topology = request.obeys_topology;
  settled.run.environment = TRY(lane_variables(request.agent_lane, project->folder));
  if (request.sources != "all" && settled.run.queue.queue.empty()) settled.run.queue.queue = "default";
  LoopMemory memory;
  memory.ide = TRY(IdeLane::open(*project, request.ide));
  std::optional<WupWatcher> wup;
  if (request.watches_wup && (!request.obeys_topology || TRY(load_topology(project->folder)).allows_gate("wup")))
    wup.emplace(*project, request.wup);
  request.report("SessionStarted", {{"project", project->folder.string()},
                                    {"ticket_sources", request.sources},
                                    {"max_cycles", request.max_cycles},
                                    {"max_iterations", request.run.queue.limit},
                                    {"sleep_seconds", request.sleep_seconds}});
  std::string reason = run_cycles(unattended, settled, memory, wup ? &*wup : nullptr);
  Json payload = {{"reason", reason}, {"cycle", memory.cycle}};
  if (reason == "max_cycles") payload["max_cycles"] = request.max_cycles;
  request.report("AutonomousStopped", payload);
  return reason;
}

bool is_loop_running(const Path& project) {
  const Path state = state_folder_of(project);
  if (!path_exists(state / "loop.lock")) return false;
  // With the first lock, this look cannot make a loop that starts now think that there is another.
  const auto entering = FileLock::try_acquire(state / "loop-entry.lock").value_or(std::nullopt);
  return !entering || !FileLock::try_acquire(state / "loop.lock").value_or(std::nullopt);
}

Result<Strings> heal_project(const Caller& caller, bool dry_run) {
  const auto project = TRY(Project::open_initialised(caller));
  const Path state = state_folder_of(project->folder);
  const Store store = dry_run ? project->store.dry() : project->store;
  const Context quiet = dry_run ? Context::of({}, caller.stop) : project->context;
  if (!dry_run) project->start_journal();
  Strings done;
  for (const auto& id : TRY(abandoned_tickets(state)))
    done.push_back(fmt::format("release {}, whose runner was killed", id));
  if (left_work_behind(state)) done.emplace_back("recover the landing or the lane's work that was under way");
  if (!dry_run && left_work_behind(state)) TRY(Session::open(*project));
  if (!dry_run) TRY(release_abandoned(state, store, quiet));
  for (const auto& id : TRY(release_stale_claims(state, store, quiet)))
    done.push_back(fmt::format("release {}, which no run has", id));
  for (const auto& id : TRY(release_stale(state, store, project->settings.stale_after, quiet)))
    done.push_back(fmt::format("reopen {}, which is stale", id));
  return done;
}

}  // namespace korun
