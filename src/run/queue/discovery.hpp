#pragma once

#include "domain/event.hpp"
#include "run/lanes/proposals.hpp"
#include "run/queue/intake.hpp"

// Looking for more work once the queue is empty.
namespace korun::queue {

bool is_discovery(const tickets::Ticket& ticket);

// Whatever was proposed once is not filed again, even if its ticket has been closed.
Result<Intake> file_proposals(const tickets::Store& store, const std::vector<lanes::Proposal>& proposals,
                              const Context& context);

// Files the ticket that asks an agent what is left to do, at most once a day. False if it did not.
Result<bool> file_discovery_ticket(const tickets::Store& store, const std::string& queue, const Context& context);

}  // namespace korun::queue
