#pragma once

#include <map>

#include "tickets/ticket.hpp"

// Where an imported ticket came from, by which a second import knows it however it has been edited since.
namespace korun::ops {

// Notes it in source.context.imported. `record` is the one that the ticket was made from.
void note_origin(tickets::Ticket& ticket, const Json& record);

// The tickets that earlier imports made.
class ImportedTickets {
 public:
  // A stored ticket with no noted origin counts if `source` filed it.
  ImportedTickets(const std::vector<tickets::Ticket>& stored, const std::string& source);

  // The id of the ticket that was made from the same record; empty if there is none. Two records are the same if they
  // have one address, or one id and the same title or text, or no id and the same title and text. Each ticket is given
  // once, so records that read alike stay apart.
  std::string take(const tickets::Ticket& incoming);

 private:
  struct Known {
    std::string id;
    Json origin;
    bool taken = false;
  };
  std::vector<Known> known_;
  std::multimap<std::string, std::size_t> by_clue_;  // an address, an id or a title's hash
};

}  // namespace korun::ops
