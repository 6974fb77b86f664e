#pragma once

#include "loop/history.hpp"
#include "tickets/store.hpp"
#include "tickets/wording.hpp"

namespace korun {

// Where the loop leaves a ticket.
enum class Resting { queued, done, review, blocked, asking, canceled };

void start_work(Ticket& ticket, const std::string& actor);
// `reason` becomes the last error, the question or a note. Unless the ticket is queued, this ends its round.
void bring_to_rest(Ticket& ticket, WorkHistory& history, Resting resting, const std::string& reason);

// Changes a ticket and its history together, under the store's lock.
Result<Ticket> update_work(const Store& store, const std::string& id,
                           const std::function<void(Ticket&, WorkHistory&)>& edit);

// Whether an llm ticket is for a change to the files, by koru's rules, and not for an answer in words.
bool expects_change(const Ticket& ticket);
// The command as it was filed, by korun or by koru. Empty if there is none.
std::string verify_command_of(const Ticket& ticket);

// Tickets of kind agent, people's tickets that are labelled llm-ready, and llm tickets that expect a change.
bool is_for_lanes(const Ticket& ticket);

}  // namespace korun
