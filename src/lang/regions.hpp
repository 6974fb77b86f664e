#pragma once

#include <span>

#include "util/core/enum_names.hpp"
#include "util/core/pattern.hpp"

namespace korun::lang {

// Parts of a file that is otherwise ordinary.
struct RegionRule {
  enum class Holds { settings, tests, examples };  // examples are tests only where a gate runs them
  // What `pattern` matches.
  enum class Finds {
    whole_file,
    keys,       // the dotted keys of a TOML or JSON file
    test_code,  // the text of a file in which the grammar's @test_code may stand; only such a file is parsed
    prose,      // an example in a docstring or a doc comment
    commands,   // a command of CMake's, with its arguments
    lines,      // the first line of a region, in a format of lines; `end` matches the line after it
  };

  Strings globs;
  Globs files;
  Holds holds = Holds::settings;
  Finds finds = Finds::whole_file;
  Pattern pattern;
  Pattern end;

  // A TOML or JSON file that does not parse is one region.
  Strings regions_in(std::string_view path, std::string_view text) const;
  // `into`, with the regions of `from` in place of its own.
  std::string transplant(std::string_view path, std::string_view from, std::string_view into) const;
  std::string without_regions(std::string_view path, std::string_view text) const;
};
std::span<const std::string_view> names_of(RegionRule::Holds);

}  // namespace korun::lang
