#pragma once

#include "tickets/ticket.hpp"

namespace korun::ops {

// One line for each ticket, under a heading and above a count, safe for a terminal. Names, labels and sources are cut
// to fit `width` columns; zero means no limit.
std::string ticket_table(const std::vector<tickets::Ticket>& tickets, std::size_t width);

}  // namespace korun::ops
