#pragma once

#include "ops/tickets/ticket_changes.hpp"
#include "tickets/lifecycle.hpp"

// planfile's verbs that make, change and remove tickets.
namespace korun::ops {

using BacklogWork = std::function<Result<>(tickets::Transaction&)>;

// For reading. It needs no settings, so a mistake in them does not hide the tickets.
tickets::Store store_near(const project::Caller& caller);
// Does the work under the store's lock, and then archives if it finished a ticket. Makes no store where there is none.
Result<> edit_backlog(project::Project& project, const BacklogWork& work);
Result<> edit_backlog(const project::Caller& caller, const BacklogWork& work);

// Makes the store if need be. A ticket labelled dedupe:KEY is not made while an unfinished one has that label; that
// one is returned in its place, with a notice.
Result<tickets::Ticket> create_ticket(const project::Caller& caller, tickets::Ticket ticket);

// For any edit but one that claims that its work is done.
Result<tickets::Ticket> edit_ticket(const project::Caller& caller, const std::string& id,
                                    const tickets::Store::Edit& edit);
// Remembers the checkout too, if the ticket will be judged when it is closed.
Result<> start_ticket(const project::Caller& caller, const std::string& id, const std::string& holder);
// The one way in which a caller makes tickets done: each is checked, and `edit` then closes it.
Result<> finish_tickets(const project::Caller& caller, const Strings& ids, const tickets::Store::Edit& edit,
                        const BacklogWork& then = {});
Result<> complete_ticket(const project::Caller& caller, const std::string& id, const tickets::TicketResult& outcome);

// Changes all of them or none. `further` is for what `changes` cannot say.
Result<> update_tickets(const project::Caller& caller, const Strings& ids, const TicketChanges& changes,
                        const tickets::Store::Edit& further = {});
// Gives the ids that there were. A notice names each ticket that waited for one of them, and now does not.
Result<Strings> delete_tickets(const project::Caller& caller, const Strings& ids);

// Narrows the filter to a status word, "failed" or "all".
Result<> filter_by_status(tickets::TicketFilter& filter, const std::string& word);

}  // namespace korun::ops
