#pragma once

#include "faces/http/ticket_events.hpp"

namespace korun::http {

// Until `stop`, tells the feed's sockets which parts of the project have changed, at most ten times a second.
void watch_project(const Path& project, EventFeed& feed, TicketEvents& ticket_events, const std::stop_token& stop);

}  // namespace korun::http
