#pragma once

#include "tickets/store/sprint.hpp"
#include "tickets/store/store.hpp"

namespace korun::tickets {

// The entries that pass the filter, whose sprint is not looked at.
std::vector<std::size_t> matching_positions(const Sprint& sprint, const TicketFilter& filter);

struct ReadyRules {
  std::string sprint = "current";  // or "all"
  std::string queue;               // empty for every queue
  std::string goal;                // "a" or "a.b"; empty for every ticket
  bool skip_human_labels = true;
};

struct ReadyTickets {
  std::vector<Ticket> ready;                                   // the most urgent first
  std::vector<std::pair<std::string, std::string>> held_back;  // the id and the reason of each other open ticket
};

// `sprints` is every sprint. At most `limit` tickets are returned as ready.
ReadyTickets select_ready(const std::vector<Sprint>& sprints, const ReadyRules& rules, std::size_t limit);

}  // namespace korun::tickets
