#pragma once

#include "faces/cli/reference_entry.hpp"

namespace korun::cli {

// The reference's part on settings: its opening paragraph, and an entry for each section.
std::string settings_introduction();
std::vector<ReferenceEntry> setting_entries();

}  // namespace korun::cli
