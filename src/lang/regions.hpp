#pragma once

#include "util/core/pattern.hpp"
#include "util/formats/json.hpp"

namespace korun {

// Parts of a file that is otherwise ordinary: JSON members, runs of lines, or the whole file if no part is named.
struct RegionRule {
  enum class Holds { settings, tests, examples };  // examples are tests only where a gate runs them

  Globs files;
  Holds holds = Holds::settings;
  std::optional<Pattern> keys;   // matches "key" or "key.subkey"
  std::optional<Pattern> start;  // matches a region's first line
  std::optional<Pattern> end;    // matches the line after it; without this, the region is the block that starts there

  static RegionRule from(const Json& row);

  Strings regions_in(std::string_view text) const;
  // `into`, with the regions of `from` in place of its own.
  std::string transplant(std::string_view from, std::string_view into) const;
};

using Lines = std::vector<std::string_view>;

std::size_t indent_of(std::string_view line);
// The line after the definition or statement that starts at `first`, with any decorators, judged by indentation.
std::size_t block_end(const Lines& lines, std::size_t first);
bool is_decorator(std::string_view line);

}  // namespace korun
