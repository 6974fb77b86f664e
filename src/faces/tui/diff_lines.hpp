#pragma once

#include "faces/tui/cells.hpp"

namespace korun::tui {

// A unified diff in colour, with line numbers, under a heading for each file. What is no diff stays as it is.
StyledLines diff_lines(std::string_view diff, int width);

}  // namespace korun::tui
