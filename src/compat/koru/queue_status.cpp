#include "compat/koru/queue_status.hpp"

#include "ops/runs/run_outcome.hpp"

namespace korun::compat {

std::string_view queue_status_of(const queue::Settled& settled) {
  if (settled.how == TicketOutcome::previewed) return "dry_run";
  if (ops::was_closed(settled)) return "completed";
  if (ops::waits_for_input(settled)) return "waiting_input";
  return has(Strings{"agent", "shell", "api", "llm", "mcp"}, settled.executor) ? "failed" : "unsupported_executor";
}

QueueTally tally_of(const ops::RunResult& result) {
  QueueTally tally;
  for (const auto& each : result.settled)
    (ops::was_closed(each)        ? tally.completed
     : ops::waits_for_input(each) ? tally.waiting
                                  : tally.failed)
        .push_back(each.id);
  if (!result.settled.empty()) tally.last = result.settled.back();
  if (const queue::Settled* deciding = ops::deciding_ticket(result)) tally.last_status = queue_status_of(*deciding);
  return tally;
}

Json QueueTally::to_json() const {
  return {{"iterations", completed.size() + failed.size() + waiting.size()},
          {"completed", completed},
          {"failed", failed},
          {"waiting", waiting},
          {"last_status", last_status}};
}

std::string QueueTally::summary() const {
  return fmt::format("iterations={} completed={} failed={} waiting={} last_status={}{}",
                     completed.size() + failed.size() + waiting.size(), completed.size(), failed.size(), waiting.size(),
                     last_status, waiting.empty() ? "" : " waiting_ticket=" + waiting.front());
}

}  // namespace korun::compat
