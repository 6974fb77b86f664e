#pragma once

#include <map>
#include <stop_token>

#include "util/core/time.hpp"
#include "util/os/files.hpp"

namespace korun {

// Sleeps until something is written, made, removed or renamed directly in one of some folders.
class PathEvents {
 public:
  // A folder that is missing, or past the limit of 8,192, is left out.
  void add(const Path& folder);
  // The paths that were touched; none if the time ran out or `stop` was requested. An empty path stands for events
  // that were lost.
  std::vector<Path> wait(Duration longest, const std::stop_token& stop);

 private:
  Fd events_;
  std::map<int, Path> folders_;
};

}  // namespace korun
