#pragma once

#include "tickets/ticket.hpp"

// Who works a ticket, and where.
namespace korun::tickets {

// The command as it was filed, by korun or by koru. Empty if there is none.
std::string verify_command_of(const Ticket& ticket);

// Tickets of kind agent, people's tickets that are labelled llm-ready, and llm tickets that expect a change.
bool is_for_lanes(const Ticket& ticket);
// Shell, api and mcp tickets, and llm tickets that are answered in words.
bool runs_outside_sandbox(const Ticket& ticket);

}  // namespace korun::tickets
