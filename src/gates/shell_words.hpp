#pragma once

#include "base/text.hpp"

namespace korun {

// The parts of a script between && operators, outside quotes.
Strings steps_of(std::string_view script);

// Globs of the files that a script executes, as opposed to those it merely names: programs given by path, an
// interpreter's script, and the files that make and task read.
Strings executed_files(std::string_view script);

}  // namespace korun
