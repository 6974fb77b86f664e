#include "ops/runs/run_outcome.hpp"

namespace korun::ops {

bool was_closed(const queue::Settled& settled) {
  using enum TicketOutcome;
  return settled.how == landed || settled.how == completed || settled.how == obsolete;
}

bool waits_for_input(const queue::Settled& settled) {
  return !was_closed(settled) && settled.how != TicketOutcome::blocked &&
         (settled.executor == "human" || settled.executor == "agent");
}

const queue::Settled* deciding_ticket(const RunResult& result) {
  if (!result.drained) return result.settled.empty() ? nullptr : &result.settled.back();
  for (const auto& each : result.settled | std::views::reverse) {
    if (each.how == TicketOutcome::waiting && !waits_for_input(each)) return &each;
  }
  const auto waiting = std::ranges::find_if(result.settled, waits_for_input);
  return waiting == result.settled.end() ? nullptr : &*waiting;
}

}  // namespace korun::ops
