#pragma once

#include "util/core/text.hpp"

namespace korun::project {

// The parts of a script between && operators, outside quotes.
Strings steps_of(std::string_view script);
// The words of each simple command in a script, unquoted, without the assignments and wrappers before its program.
std::vector<Strings> commands_in(std::string_view script);

}  // namespace korun::project
