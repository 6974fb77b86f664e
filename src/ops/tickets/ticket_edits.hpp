#pragma once

#include "ops/tickets/ticket_changes.hpp"
#include "tickets/lifecycle.hpp"

// planfile's verbs that make, change and remove tickets.
namespace korun {

using BacklogWork = std::function<Result<>(Transaction&)>;

// For reading. It needs no settings, so a mistake in them does not hide the tickets.
Store store_near(const Caller& caller);
// Does the work under the store's lock, and then archives if it finished a ticket. Makes no store where there is none.
Result<> edit_backlog(Project& project, const BacklogWork& work);
Result<> edit_backlog(const Caller& caller, const BacklogWork& work);

// Makes the store if need be. A ticket labelled dedupe:KEY is not made while an unfinished one has that label; that
// one is returned in its place, with a notice.
Result<Ticket> create_ticket(const Caller& caller, Ticket ticket);

// For any edit but one that claims that its work is done.
Result<Ticket> edit_ticket(const Caller& caller, const std::string& id, const Store::Edit& edit);
// Remembers the checkout too, if the ticket will be judged when it is closed.
Result<> start_ticket(const Caller& caller, const std::string& id, const std::string& holder);
// The one way in which a caller makes tickets done: each is checked, and `edit` then closes it.
Result<> finish_tickets(const Caller& caller, const Strings& ids, const Store::Edit& edit,
                        const BacklogWork& then = {});
Result<> complete_ticket(const Caller& caller, const std::string& id, const TicketResult& outcome);

// Changes all of them or none. `further` is for what `changes` cannot say.
Result<> update_tickets(const Caller& caller, const Strings& ids, const TicketChanges& changes,
                        const Store::Edit& further = {});
// Gives the ids that there were. A notice names each ticket that waited for one of them, and now does not.
Result<Strings> delete_tickets(const Caller& caller, const Strings& ids);

// Narrows the filter to a status word, "failed" or "all".
Result<> filter_by_status(TicketFilter& filter, const std::string& word);

}  // namespace korun
