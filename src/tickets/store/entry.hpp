#pragma once

#include "tickets/ticket.hpp"

namespace korun::tickets {

// What the index knows of one ticket. Unpacking a ticket is cheap, and only done for those that are wanted.
struct SprintEntry {
  std::string id;
  Status status = Status::open;
  // Whole lines of the file that read as {id: record} on their own. Both are zero if there are none, as in flow style.
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string packed;
};

// Changes whenever the packed form does, or the way a record is read into a Ticket or shown.
constexpr int entry_format = 5;

// What decides when a ticket is worked. It is far cheaper to unpack than the ticket, and points into the entry.
struct TicketStanding {
  std::string_view priority;
  std::string_view queue;
  std::string_view state;
  std::string_view lease_expires_at;
  std::string_view place;
  std::vector<std::string_view> labels;
  std::vector<std::string_view> blocked_by;
};

SprintEntry make_entry(Ticket ticket, std::size_t begin, std::size_t end);
Ticket ticket_of(const SprintEntry& entry);
// Fills in `standing`, whose lists keep their room from one entry to the next.
void read_standing(const SprintEntry& entry, TicketStanding& standing);

std::string pack_entries(const std::vector<SprintEntry>& entries);
std::vector<SprintEntry> unpack_entries(std::string_view bytes);

}  // namespace korun::tickets
