#pragma once

#include "faces/tui/cells.hpp"

namespace korun::tui {

// Colours the comments, strings, numbers and keywords of a language that it knows by a fence's name for it.
StyledLine highlighted(std::string_view code, std::string_view language);

}  // namespace korun::tui
