#include "loop/transitions.hpp"

#include "base/time.hpp"

namespace korun {

void start_work(Ticket& ticket, const std::string& actor) {
  ticket.status = Status::in_progress;
  ticket.execution.state = "running";
  ticket.execution.assigned_to = actor;
  ticket.execution.lease_expires_at.clear();
  if (ticket.execution.started_at.empty()) ticket.execution.started_at = iso_time(now());
}

void bring_to_rest(Ticket& ticket, WorkHistory& history, Resting resting, const std::string& reason) {
  // The states are those that every version of planfile reads.
  static const std::map<Resting, std::pair<Status, const char*>> places = {
      {Resting::queued, {Status::open, "ready"}},         {Resting::done, {Status::done, "done"}},
      {Resting::review, {Status::review, "ready"}},       {Resting::blocked, {Status::blocked, "ready"}},
      {Resting::asking, {Status::open, "waiting_input"}}, {Resting::canceled, {Status::canceled, "skipped"}}};
  if (resting == Resting::asking) put_question(ticket, reason);
  std::tie(ticket.status, ticket.execution.state) = places.at(resting);
  ticket.execution.assigned_to.clear();
  ticket.execution.lease_expires_at.clear();
  ticket.execution.finished_at = resting == Resting::queued || resting == Resting::asking ? "" : iso_time(now());
  ticket.execution.last_error = resting == Resting::blocked ? reason : "";
  if (resting == Resting::queued) return;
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

}  // namespace korun
