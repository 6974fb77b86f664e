#pragma once

#include "tickets/ticket.hpp"

namespace korun {

struct ReadyRules {
  std::string sprint = "current";  // or "all"
  std::string queue;               // empty for every queue
  std::string goal;                // "a" or "a.b"; empty for every ticket
  bool skip_human_labels = true;
};

// The tickets that can start, the most urgent first. `unfinished` and `finished_ids` cover every sprint.
std::vector<Ticket> select_ready(std::vector<Ticket> unfinished, const Strings& finished_ids, const ReadyRules& rules);

}  // namespace korun
