#pragma once

#include <optional>
#include <string>

namespace korun::compat {

// The running cycle in koru's words, as its steps fill them in.
struct CycleStatus {
  int number = 0;
  std::string queue = "planfile_error";  // until the queue has run
  std::string waiting_ticket;
  std::string wup = "skipped";
  std::string diagnostics = "skipped";
  std::optional<std::size_t> filed_by_idle_scan;  // empty unless that scan ran
  bool idle_scan_was_too_soon = false;
};

struct LoopStatus {
  CycleStatus cycle;
  int idle_scans = 0;
  std::size_t filed_by_idle_scans = 0;
};

}  // namespace korun::compat
