#pragma once

#include "domain/event.hpp"
#include "tickets/transitions.hpp"
#include "util/os/lock.hpp"

namespace korun::queue {

// This process's hold on a ticket. It is a file lock in the state folder, so it ends when the process does, and the
// next start can tell at once that the ticket was left behind.
class Claim {
 public:
  // Empty if someone else has the ticket, or it is no longer open.
  static Result<std::optional<Claim>> take(const Path& state, const tickets::Store& store, const std::string& id,
                                           const std::string& actor);

  const tickets::Ticket& ticket() const { return ticket_; }
  // False once a person has moved the ticket on.
  bool still_ours() const { return ticket_.status == tickets::Status::in_progress; }

  Result<> update(const std::function<void(tickets::Ticket&, tickets::WorkHistory&)>& edit);
  // What the running attempt has used so far, in case the process dies before it ends.
  Result<> note_spend(const Spend& spend) const;
  // Leaves the ticket so, unless it has been moved on, and lets go of it. `record` is part of the same write.
  Result<> release(tickets::NextStatus next_status, const std::string& reason,
                   const std::function<void(tickets::Ticket&)>& record = {});

 private:
  Claim(const tickets::Store& store, Path marker, FileLock lock)
      : store_(&store), marker_(std::move(marker)), lock_(std::move(lock)) {}

  const tickets::Store* store_;
  Path marker_;
  FileLock lock_;
  tickets::Ticket ticket_;
};

// The tickets that a runner had when it died. Changes nothing.
Result<Strings> abandoned_tickets(const Path& state);
// Whether a running korun has the ticket.
Result<bool> is_claimed(const Path& state, const std::string& id);

// Queues again the tickets whose runner has died. One that ran a command in the project itself is blocked instead, as
// running it twice may not be safe.
Result<> release_abandoned(const Path& state, const tickets::Store& store, const Context& context);
// The same for claims that no runner here knows of, as when git or an editor brings back an earlier sprint file.
// Gives their tickets.
Result<Strings> release_stale_claims(const Path& state, const tickets::Store& store, const Context& context);

}  // namespace korun::queue
