#pragma once

#include "ops/runs/work.hpp"

namespace korun::compat {

// koru's word: completed, failed, waiting_input, unsupported_executor or dry_run.
std::string_view queue_status_of(const queue::Settled& settled);

// A run as koru counts it.
struct QueueTally {
  Strings completed;
  Strings failed;
  Strings waiting;
  queue::Settled last;
  std::string last_status = "idle";

  Json to_json() const;
  std::string summary() const;
};

QueueTally tally_of(const ops::RunResult& result);

}  // namespace korun::compat
