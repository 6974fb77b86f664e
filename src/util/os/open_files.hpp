#pragma once

#include <sys/resource.h>

#include <algorithm>

namespace korun {

// The usual 1,024 do not do for hundreds of jobs at once.
inline void allow_many_open_files() {
  constexpr rlim_t enough = 16'384;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = std::max(limit.rlim_cur, std::min(limit.rlim_max, enough));
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace korun
