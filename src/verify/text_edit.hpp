#pragma once

#include "lang/syntax/syntax.hpp"
#include "util/core/pattern.hpp"

namespace korun::verify {

// One file's text before and after a patch.
struct TextEdit {
  std::string path;
  std::string before;
  std::string after;
};

// The same, for a file that korun has a grammar for.
struct SourceEdit {
  std::string path;
  lang::Syntax before;
  lang::Syntax after;

  static std::optional<SourceEdit> parse(const TextEdit& edit);
};

// The line of a match that `after` has more of than `before`.
std::optional<std::string> gained(const Pattern& pattern, const TextEdit& edit);
// Every old line, or every old value of a JSON file, is still there and in its order.
bool only_adds_data(const TextEdit& edit);

}  // namespace korun::verify
