#pragma once

#include "run/scan/suggestions.hpp"

namespace korun::compat {

// What code2llm's analysis, which is `text` in `file`, says should be split or simplified.
std::vector<scan::Suggestion> code2llm_signals(const Path& project, const std::string& file, std::string_view text);

}  // namespace korun::compat
