#pragma once

#include "config/settings.hpp"
#include "tickets/ticket.hpp"
#include "verify/ticket_limits.hpp"

// The verify profile, the contract and the promotion mode that a ticket of koru's may name in its inputs.
namespace korun::queue {

// The script of the ticket's verify command or profile; empty if it has neither. An error says why the settings do not
// allow it.
Result<std::string> verify_script_of(const tickets::Ticket& ticket, const config::Settings& settings);

verify::TicketLimits limits_of(const tickets::Ticket& ticket, const config::Settings& settings, const Path& project);

}  // namespace korun::queue
