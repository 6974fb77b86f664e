#include "ops/runs/loop_lock.hpp"

#include <unistd.h>

#include <csignal>

#include "config/state_folder.hpp"
#include "util/os/record.hpp"

namespace korun::ops {

Result<FileLock> become_only_loop(const project::Project& project, bool replaces_existing) {
  const Path state = TRY(config::make_state_folder(project.folder));
  const Path lock_file = state / "loop.lock";
  // Whoever holds this one may read and write the holder's id, so the id is never that of an earlier holder.
  const FileLock entering = TRY(FileLock::acquire(state / "loop-entry.lock", project.context.stop));
  auto lock = TRY(FileLock::try_acquire(lock_file));
  if (!lock) {
    const Json holder = TRY(read_record(state / "loop.json", 1));
    const auto pid = static_cast<pid_t>(number_at(holder, "pid"));
    const bool is_near = pid > 0 && text_at(holder, "pid_space") == real_path("/proc/self/ns/pid").filename();
    if (!replaces_existing || !is_near || kill(pid, SIGTERM) != 0) {
      return fail(Fault::bad_input,
                  "another loop (process {}) is running in this project. Stop it, or add {}--allow-duplicate.", pid,
                  replaces_existing ? "" : "--replace-existing or ");
    }
    project.context.notice(fmt::format("stopping the loop that was running here (process {})", pid));
    lock = TRY(FileLock::acquire(lock_file, project.context.stop));
  }
  TRY(write_record(state / "loop.json", 1,
                   {{"pid", getpid()}, {"pid_space", real_path("/proc/self/ns/pid").filename()}}, Durability::cached));
  return *std::move(lock);
}

bool is_loop_running(const Path& project) {
  const Path state = config::state_folder_of(project);
  if (!path_exists(state / "loop.lock")) return false;
  // With the first lock, this look cannot make a loop that starts now think that there is another.
  const auto entering = FileLock::try_acquire(state / "loop-entry.lock").value_or(std::nullopt);
  return !entering || !FileLock::try_acquire(state / "loop.lock").value_or(std::nullopt);
}

}  // namespace korun::ops
