#pragma once

#include "lang/toolchain.hpp"

namespace korun {

// A test as it is written in a file.
struct Definition {
  std::string scope;  // the class around it, if any
  std::string name;
  std::string body;  // with its decorators; without blank lines, whole-line comments and the common indentation
};

std::vector<Definition> definitions_in(const Toolchain& toolchain, std::string_view text);

// Matches a line that defines a function, type or constant; its groups together give the name.
Pattern symbol_pattern(const Toolchain& toolchain);

}  // namespace korun
