#pragma once

#include <stop_token>

#include "util/os/files.hpp"

namespace korun {

// A BSD flock, which excludes other threads as well as other processes and ends with its holder, however that ends.
// The lock's file and folder are made if missing, and never deleted.
class FileLock {
 public:
  enum class Mode { exclusive, shared };

  // Waits for as long as it takes, or until `stop` is requested.
  static Result<FileLock> acquire(const Path& path, const std::stop_token& stop = {}, Mode mode = Mode::exclusive);
  // Empty when someone else holds it.
  static Result<std::optional<FileLock>> try_acquire(const Path& path);

  FileLock(FileLock&&) = default;
  FileLock& operator=(FileLock&&) = default;
  ~FileLock();

 private:
  explicit FileLock(Fd file) : file_(std::move(file)) {}
  Fd file_;
};

}  // namespace korun
