#include "tickets/transitions.hpp"

#include "util/core/time.hpp"

namespace korun::tickets {

void start_work(Ticket& ticket, const std::string& actor) {
  ticket.status = Status::in_progress;
  ticket.execution.state = "running";
  ticket.execution.assigned_to = actor;
  ticket.execution.lease_expires_at.clear();
  if (ticket.execution.started_at.empty()) ticket.execution.started_at = iso_time(now());
}

void set_next_status(Ticket& ticket, WorkHistory& history, NextStatus next_status, const std::string& reason) {
  // The states are those that every version of planfile reads.
  static const std::map<NextStatus, std::pair<Status, const char*>> places = {
      {NextStatus::queued, {Status::open, "ready"}},         {NextStatus::done, {Status::done, "done"}},
      {NextStatus::review, {Status::review, "ready"}},       {NextStatus::blocked, {Status::blocked, "ready"}},
      {NextStatus::asking, {Status::open, "waiting_input"}}, {NextStatus::canceled, {Status::canceled, "skipped"}}};
  if (next_status == NextStatus::asking) put_question(ticket, reason);
  std::tie(ticket.status, ticket.execution.state) = places.at(next_status);
  ticket.execution.assigned_to.clear();
  ticket.execution.lease_expires_at.clear();
  ticket.execution.finished_at =
      next_status == NextStatus::queued || next_status == NextStatus::asking ? "" : iso_time(now());
  ticket.execution.last_error = next_status == NextStatus::blocked ? reason : "";
  if (next_status == NextStatus::queued) return;
  history.round_start = history.attempts.size();
  if (!reason.empty()) ticket.outputs.notes.push_back(std::string(own_note_prefix) + reason);
}

Result<Ticket> update_work(const Store& store, const std::string& id,
                           const std::function<void(Ticket&, WorkHistory&)>& edit) {
  return store.update(id, [&](Ticket& ticket) -> Result<> {
    WorkHistory history = WorkHistory::of(ticket);
    edit(ticket, history);
    history.store_in(ticket);
    return {};
  });
}

}  // namespace korun::tickets
