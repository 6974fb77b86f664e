#pragma once

#include "tickets/history.hpp"
#include "tickets/store/store.hpp"
#include "tickets/wording.hpp"
#include "tickets/worker_kind.hpp"

namespace korun::tickets {

// Where the loop leaves a ticket.
enum class NextStatus { queued, done, review, blocked, asking, canceled };

void start_work(Ticket& ticket, const std::string& actor);
// `reason` becomes the last error, the question or a note. Unless the ticket is queued, this ends its round.
void set_next_status(Ticket& ticket, WorkHistory& history, NextStatus next_status, const std::string& reason);

// Changes a ticket and its history together, under the store's lock.
Result<Ticket> update_work(const Store& store, const std::string& id,
                           const std::function<void(Ticket&, WorkHistory&)>& edit);

}  // namespace korun::tickets
