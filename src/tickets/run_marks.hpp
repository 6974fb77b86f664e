#pragma once

#include "tickets/ticket.hpp"

namespace korun::tickets {

// How to tell what korun's own runs have written on a ticket from what people and other tools have.

constexpr std::string_view default_runner_name = "koru-shell";
// Notes that start with this are korun's own, and stay out of prompts.
constexpr std::string_view own_note_prefix = "korun: ";
constexpr std::string_view waiver_note_prefix = "KORU-GATE-AUTH ";

// Such a claim has no lease, and holds only for as long as the run that made it.
inline bool is_claimed_by_runner(const Ticket& ticket) {
  const std::string& holder = ticket.execution.assigned_to;
  return ticket.status == Status::in_progress && ticket.execution.lease_expires_at.empty() && !holder.empty() &&
         (holder == default_runner_name || holder == text_at(ticket.source.context, "runner"));
}

inline bool is_note_of_run(std::string_view note) {
  return note.starts_with(own_note_prefix) || note.starts_with("KORU-SHELL-RUN ") ||
         note.starts_with("post_run_verify failed");
}

}  // namespace korun::tickets
