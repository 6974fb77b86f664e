#pragma once

#include "tickets/folder.hpp"

namespace korun {

std::string default_config_text(const StoreFolder& folder);

// Gives each ticket that has no id one above the counter and above every id in `sprints`. Returns config.yaml's text
// with the counter moved past them.
Result<std::string> assign_ids(std::vector<Ticket>& tickets, const std::vector<Sprint>& sprints,
                               const StoreFolder& folder);

}  // namespace korun
