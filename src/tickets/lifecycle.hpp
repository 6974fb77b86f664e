#pragma once

#include "tickets/ticket.hpp"
#include "util/core/time.hpp"

// planfile's transitions, for use inside Store::update. A refusal is a Fault::conflict and leaves the ticket as it was.
// A `holder` may be empty where the caller has given no name.
namespace korun::tickets {

bool lease_is_running(const Ticket& ticket);
bool lease_ran_out(const Ticket& ticket);

// Refused while another holds the ticket: until their lease runs out or, if they have none, until it is made ready.
// The holder may claim again to renew. A zero `lease` has no end.
Result<> mark_claimed(Ticket& ticket, const std::string& holder, Duration lease);
Result<> mark_started(Ticket& ticket, const std::string& holder);

struct TicketResult {
  std::string note;
  Strings artifacts;
  Json result;  // null keeps the one there is
  std::string holder;
};

// These two are refused to a holder whose lease ran out.
Result<> mark_completed(Ticket& ticket, const TicketResult& outcome);
// Spends an attempt. The ticket is ready again or, after its last, blocked in the state "failed".
Result<> mark_failed(Ticket& ticket, const std::string& error, const std::string& holder = "");

Result<> mark_waiting(Ticket& ticket, const std::string& prompt, const Strings& env_keys, const std::string& note);
// Opens a ticket that is not finished, and ends any claim.
Result<> mark_ready(Ticket& ticket, const std::string& note);
// The reason becomes the last error and a note.
void mark_blocked(Ticket& ticket, const std::string& reason);
// As mark_ready, but for a finished ticket too.
void mark_reopened(Ticket& ticket);
// Sets the status, and the execution state that goes with it. Heeds no lease, but does not reopen a finished ticket.
Result<> mark_status(Ticket& ticket, Status status);

}  // namespace korun::tickets
