#pragma once

#include "tickets/ticket.hpp"

namespace korun::tickets {

// A record is the map that a sprint file holds for one ticket, unknown keys and all.

// The id is the record's key and the sprint is its file, whatever the record says.
Ticket ticket_from(const Json& record, const std::string& id, const std::string& sprint);

Json new_record(Ticket ticket, const std::string& time);
// `record` with the fields in which `after` differs from `before`, the time and a history entry.
Json updated_record(Json record, Ticket before, Ticket after, const std::string& time);

// What planfile prints: its own keys in its own order, with defaults and uniform spellings, and without nulls.
Json shown_record(const Json& record, Ticket ticket);

}  // namespace korun::tickets
