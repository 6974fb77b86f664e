#pragma once

#include <span>

#include "util/formats/json.hpp"
#include "util/os/files.hpp"

namespace korun::config {

// One key that a settings file may hold.
struct KeyRule {
  // An unused key may hold anything, and is treated as a section that korun does not know.
  enum class Type { unused, text, choice, flag, count, amount, duration, size, list, globs, variables, command, ports };

  std::string_view path;  // dotted; * stands for a name of the user's choosing
  Type type;
  std::string_view choices;  // separated by spaces
  int most = 0;              // for a count; zero if it has no limit of its own
};

// One value as a user would write it, checked and converted as in a file. The error follows the key in a sentence.
Result<Json> read_written_value(const KeyRule& rule, std::string_view written);

// Reads a YAML file and checks it against `rules`; a missing file is an empty map. Keys and choices come back in lower
// case, durations in seconds, sizes in bytes and lone values as lists. A top-level key that resembles no rule is
// left out and added to `other_sections`. Errors name the file and the key.
Result<Json> read_checked(const Path& file, std::span<const KeyRule> rules, Strings& other_sections);

}  // namespace korun::config
