#include "tickets/lifecycle.hpp"

#include "tickets/timestamp.hpp"
#include "tickets/wording.hpp"

namespace korun::tickets {
namespace {

// Starts the last error of a ticket that was taken over, whose former holder may still be at work.
constexpr std::string_view takeover_mark = "taken over when the lease ran out";

Result<> refuse_finished(const Ticket& ticket) {
  if (!is_finished(ticket.status)) return {};
  return fail(Fault::conflict, "{0} is {1}. To work on it again, run `korun ticket reopen {0}`.", ticket.id,
              name_of(ticket.status));
}

std::unexpected<Error> held_by_another(const Ticket& ticket) {
  const auto& execution = ticket.execution;
  return fail(Fault::conflict, "{0} is claimed{1}{2}. `korun ticket ready {0}` ends the claim.", ticket.id,
              execution.assigned_to.empty() ? "" : " by " + execution.assigned_to,
              lease_is_running(ticket) ? " until " + execution.lease_expires_at : "");
}

Result<> check_holder(const Ticket& ticket, const std::string& holder) {
  if (lease_ran_out(ticket)) {
    return fail(Fault::conflict, "The lease on {0} ran out at {1}. Claim it again with `korun ticket claim {0}`.",
                ticket.id, ticket.execution.lease_expires_at);
  }
  const std::string& assigned = ticket.execution.assigned_to;
  return holder.empty() || assigned.empty() || holder == assigned ? Result<>() : held_by_another(ticket);
}

Result<> check_finisher(const Ticket& ticket, const std::string& holder) {
  TRY(check_holder(ticket, holder));
  const auto& execution = ticket.execution;
  if (!holder.empty() || execution.assigned_to.empty() || !execution.last_error.starts_with(takeover_mark)) return {};
  return fail(Fault::conflict, "{} was {}, and {} holds it now. Say who you are with --assigned-to.", ticket.id,
              execution.last_error, execution.assigned_to);
}

void end_claim(Ticket& ticket) {
  ticket.execution.assigned_to.clear();
  ticket.execution.lease_expires_at.clear();
}

void settle(Ticket& ticket, Status status, std::string_view state) {
  ticket.status = status;
  ticket.execution.state = state;
  ticket.execution.finished_at = iso_time(now());
  end_claim(ticket);
}

}  // namespace

bool lease_is_running(const Ticket& ticket) { return is_future(ticket.execution.lease_expires_at); }

bool lease_ran_out(const Ticket& ticket) {
  return !is_finished(ticket.status) && is_uniform_time(ticket.execution.lease_expires_at) && !lease_is_running(ticket);
}

Result<> mark_claimed(Ticket& ticket, const std::string& holder, Duration lease) {
  TRY(refuse_finished(ticket));
  auto& execution = ticket.execution;
  const bool named = !execution.assigned_to.empty();
  const bool own = named && holder == execution.assigned_to;
  if (!own && !lease_ran_out(ticket) && (named || lease_is_running(ticket))) return held_by_another(ticket);
  if (!own && !holder.empty() && lease_ran_out(ticket))
    execution.last_error = fmt::format("{}{}{}", takeover_mark, named ? " for " : "", execution.assigned_to);
  if (!holder.empty()) execution.assigned_to = holder;
  if (lease > Duration::zero()) execution.lease_expires_at = iso_time(now() + lease);
  if (lease_ran_out(ticket)) execution.lease_expires_at.clear();
  if (execution.state == "pending") execution.state = "ready";
  return {};
}

Result<> mark_started(Ticket& ticket, const std::string& holder) {
  TRY(refuse_finished(ticket));
  TRY(check_holder(ticket, holder));
  ticket.status = Status::in_progress;
  ticket.execution.state = "running";
  if (!holder.empty()) ticket.execution.assigned_to = holder;
  if (ticket.execution.started_at.empty()) ticket.execution.started_at = iso_time(now());
  return {};
}

Result<> mark_completed(Ticket& ticket, const TicketResult& outcome) {
  TRY(check_finisher(ticket, outcome.holder));
  settle(ticket, Status::done, "done");
  ticket.execution.last_error.clear();
  add_note(ticket, outcome.note);
  append(ticket.outputs.artifacts, outcome.artifacts);
  if (!outcome.result.is_null()) ticket.outputs.result = outcome.result;
  return {};
}

Result<> mark_failed(Ticket& ticket, const std::string& error, const std::string& holder) {
  TRY(refuse_finished(ticket));
  TRY(check_finisher(ticket, holder));
  const bool last = ++ticket.execution.attempt >= ticket.execution.max_attempts;
  settle(ticket, last ? Status::blocked : Status::open, last ? "failed" : "ready");
  if (!last) ticket.execution.finished_at.clear();
  ticket.execution.last_error = error;
  return {};
}

Result<> mark_waiting(Ticket& ticket, const std::string& prompt, const Strings& env_keys, const std::string& note) {
  TRY(refuse_finished(ticket));
  // The note is the asker's, and must not read as the answer.
  add_note(ticket, note);
  put_question(ticket, prompt);
  ticket.execution.state = "waiting_input";
  ticket.execution.lease_expires_at.clear();
  add_missing(ticket.inputs.env_keys, env_keys);
  return {};
}

Result<> mark_ready(Ticket& ticket, const std::string& note) {
  TRY(refuse_finished(ticket));
  add_note(ticket, note);
  mark_reopened(ticket);
  return {};
}

void mark_blocked(Ticket& ticket, const std::string& reason) {
  settle(ticket, Status::blocked, "blocked");
  if (reason.empty()) return;
  ticket.execution.last_error = reason;
  add_note(ticket, "BLOCKED: " + reason);
}

void mark_reopened(Ticket& ticket) {
  ticket.status = Status::open;
  ticket.execution.state = "ready";
  ticket.execution.started_at.clear();
  ticket.execution.finished_at.clear();
  ticket.execution.last_error.clear();
  end_claim(ticket);
}

Result<> mark_status(Ticket& ticket, Status status) {
  if (is_finished(status) || status == Status::blocked) {
    settle(ticket, status, name_of(status));
    return {};
  }
  TRY(refuse_finished(ticket));
  // Left in such a state, an open ticket would never be chosen.
  const std::string& state = ticket.execution.state;
  if (status == Status::open && state != "pending" && state != "ready" && state != "waiting_input")
    mark_reopened(ticket);
  ticket.status = status;
  return {};
}

}  // namespace korun::tickets
