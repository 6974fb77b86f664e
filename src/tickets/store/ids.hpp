#pragma once

#include "tickets/store/folder.hpp"

namespace korun::tickets {

std::string default_config_text(const StoreFolder& folder, const std::string& prefix = "PLF");

// Gives each ticket that has no id one above the counter and above every id in use. `text` is that of config.yaml,
// whose path is `name`; it is returned with the counter moved past them.
Result<std::string> assign_ids(std::vector<Ticket>& tickets, const std::vector<std::string_view>& in_use,
                               const std::string& text, const std::string& name);

}  // namespace korun::tickets
