#pragma once

#include <algorithm>

#include "util/core/time.hpp"

namespace korun {

// As poll takes it: -1 for no deadline, and never more than an hour.
inline int milliseconds_until(std::optional<Time> deadline) {
  if (!deadline) return -1;
  const Duration left = std::chrono::ceil<Duration>(*deadline - now());
  return static_cast<int>(std::clamp<Duration>(left, Duration::zero(), std::chrono::hours(1)).count());
}

}  // namespace korun
