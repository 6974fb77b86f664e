#include "run/queue/stale_tickets.hpp"

#include "run/queue/claim.hpp"
#include "tickets/run_marks.hpp"
#include "tickets/timestamp.hpp"

namespace korun::queue {
namespace {

bool is_before(const std::string& time, Time limit) { return tickets::is_uniform_time(time) && time < iso_time(limit); }

// Empty if it is not.
std::string why_stale(const tickets::Ticket& ticket, Duration stale_after) {
  if (ticket.status != tickets::Status::in_progress) return "";
  const std::string& lease = ticket.execution.lease_expires_at;
  if (is_before(lease, now())) return "its lease ran out";
  // A ticket that was reopened and started again keeps its first start.
  const std::string since = std::max(ticket.execution.started_at, ticket.updated_at);
  const bool is_old = stale_after > Duration::zero() && is_before(since, now() - stale_after);
  return is_old && !tickets::is_uniform_time(lease)
             ? "it was in progress with no news for over " + format_duration(stale_after)
             : "";
}

}  // namespace

Result<Strings> release_stale(const Path& state, const tickets::Store& store, Duration stale_after,
                              const Context& context) {
  Strings released;
  for (const auto& seen : TRY(store.list({.status = tickets::Status::in_progress}))) {
    if (why_stale(seen, stale_after).empty() || TRY(is_claimed(state, seen.id))) continue;
    TRY(tickets::update_work(store, seen.id, [&](tickets::Ticket& ticket, tickets::WorkHistory& history) {
      const std::string reason = why_stale(ticket, stale_after);
      if (reason.empty()) return;
      tickets::set_next_status(ticket, history, tickets::NextStatus::queued, "");
      ticket.outputs.notes.push_back(fmt::format("{}reopened, as {}", tickets::own_note_prefix, reason));
      released.push_back(ticket.id);
    }));
  }
  for (const auto& id : released) context.about(id).notice(id + " was stale, and is open again");
  return released;
}

}  // namespace korun::queue
