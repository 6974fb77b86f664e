#pragma once

#include "tickets/ticket.hpp"

namespace korun {

// What the index knows of one ticket. Unpacking a ticket is cheap, and only done for those that are wanted.
struct SprintEntry {
  std::string id;
  Status status = Status::open;
  // Whole lines of the file that read as {id: record} on their own. Both are zero if there are none, as in flow style.
  std::size_t begin = 0;
  std::size_t end = 0;
  std::string packed;
};

// Changes whenever the packed form does, or the way a record is read into a Ticket.
constexpr int entry_format = 2;

SprintEntry make_entry(Ticket ticket, std::size_t begin, std::size_t end);
Ticket ticket_of(const SprintEntry& entry);

std::string pack_entries(const std::vector<SprintEntry>& entries);
std::vector<SprintEntry> unpack_entries(std::string_view bytes);

}  // namespace korun
