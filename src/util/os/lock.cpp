#include "util/os/lock.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "util/core/time.hpp"

namespace korun {
namespace {

Result<Fd> open_lock(const Path& path) {
  TRY(make_folders(path.parent_path()));
  return open_file(path, O_WRONLY | O_CREAT | O_APPEND);
}

}  // namespace

Result<FileLock> FileLock::acquire(const Path& path, const std::stop_token& stop, Mode mode) {
  Fd file = TRY(open_lock(path));
  const int operation = (mode == Mode::shared ? LOCK_SH : LOCK_EX) | (stop.stop_possible() ? LOCK_NB : 0);
  while (TEMP_FAILURE_RETRY(flock(file.get(), operation)) != 0) {
    if (errno != EWOULDBLOCK) return fail_errno("lock", path);
    if (!sleep_for(Duration(5), stop)) return fail(Fault::cancelled, "stopped");
  }
  return FileLock(std::move(file));
}

Result<std::optional<FileLock>> FileLock::try_acquire(const Path& path) {
  Fd file = TRY(open_lock(path));
  if (flock(file.get(), LOCK_EX | LOCK_NB) == 0) return FileLock(std::move(file));
  if (errno == EWOULDBLOCK) return std::nullopt;
  return fail_errno("lock", path);
}

// Closing alone would leave the lock with a child that another thread has just forked.
FileLock::~FileLock() {
  if (file_) flock(file_.get(), LOCK_UN);
}

}  // namespace korun
