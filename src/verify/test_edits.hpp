#pragma once

#include "verify/inspection.hpp"

namespace korun {

// One file's text before and after a patch.
struct TextEdit {
  std::string path;
  std::string before;
  std::string after;
};

// The line of a match that `after` has more of than `before`.
std::optional<std::string> gained(const Pattern& pattern, const TextEdit& edit);

// Adds to `found` what the edit does to the tests in it. `whole_file` is false where the texts are only regions.
void inspect_tests(const Toolchain& toolchain, const TextEdit& edit, bool whole_file, Inspection& found);

}  // namespace korun
