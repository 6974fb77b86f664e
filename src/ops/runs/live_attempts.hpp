#pragma once

#include "project/project.hpp"

namespace korun::ops {

struct LiveAttempt {
  std::string ticket;
  std::string name;
  std::string lane;
  int number = 0;
  std::string started_at;
  std::string progress;
  std::string output;  // printable; at most the last 256 KiB
};

// Those of every process, the oldest first.
Result<std::vector<LiveAttempt>> live_attempts(const project::Caller& caller);

}  // namespace korun::ops
