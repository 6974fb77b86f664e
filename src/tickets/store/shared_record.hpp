#pragma once

#include "tickets/ticket.hpp"

namespace korun::tickets {

// What a file that git may track says of a ticket: all but what belongs to one machine or one run, which is the claim,
// the attempts, the output, the evidence and the history. `shared` is the record that it has now, or null. What stands
// there already stays for as long as it is true.
Json shared_record(const Json& whole, const Json& shared);

// A line for each key, or more for a text of several lines.
std::string shared_lines(const std::string& id, const Json& record);

}  // namespace korun::tickets
