#pragma once

#include "compat/koru/loop_report.hpp"

namespace korun::compat {

// queue.post_run_verify: its commands run once for each batch of closed tickets. If one fails, the tickets are reopened
// or blocked. A ticket is blocked at its third failure anyway, or the loop would run it for ever.
class PostRunVerify {
 public:
  // `report` must outlive it.
  explicit PostRunVerify(LoopReport& report) : report_(report) {}

  Result<> check_closed_by_others(const ops::CycleContext& cycle);
  Result<> check_closed_by_queue(const ops::CycleContext& cycle);

 private:
  // False if a command failed.
  Result<bool> verify(const ops::CycleContext& cycle, const std::vector<tickets::Ticket>& closed,
                      const std::string& event);

  LoopReport& report_;
  std::set<std::string> verified_;  // closed tickets, as their id and time
};

}  // namespace korun::compat
