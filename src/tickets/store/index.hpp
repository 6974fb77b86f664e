#pragma once

#include "tickets/store/sprint.hpp"

namespace korun::tickets {

// A cache of each sprint's entries under .planfile/.koru/index. It has no errors: whatever is wrong with it, the sprint
// file is read instead.

// Empty unless they were saved for this version of the file and this text.
std::optional<std::vector<SprintEntry>> indexed_entries(const Path& planfile, const Sprint& sprint);
void index_sprint(const Path& planfile, const Sprint& sprint);

// A second value for each sprint, which outlives changes to the file: whoever reads it must check what still holds.
std::string indexed_renderings(const Path& planfile, const std::string& sprint);
void index_renderings(const Path& planfile, const std::string& sprint, const std::string& bytes);

}  // namespace korun::tickets
