#pragma once

#include <span>

#include "config/sections/gates.hpp"
#include "config/settings.hpp"
#include "util/core/enum_names.hpp"
#include "util/core/pattern.hpp"

namespace korun::lang {

// How a gate tells its results.
enum class ReportFormat { exit, junit, go, jest, cargo, ruff, eslint, lines, files };

inline std::span<const std::string_view> names_of(ReportFormat) {
  static constexpr auto names =
      std::to_array<std::string_view>({"exit", "junit", "go", "jest", "cargo", "ruff", "eslint", "lines", "files"});
  return names;
}

// A command whose results the verdict compares.
struct Gate {
  std::string name;
  std::string tool;     // what a person would call it
  std::string run;      // a shell script
  std::string by_hand;  // what a lane is told to run, where that differs
  ReportFormat report = ReportFormat::exit;
  bool focuses = false;   // given files or packages as arguments, it runs only those
  bool compiles = false;  // each of its findings stops the code from running
  int no_tests_code = 0;
  int red_tests_code = 0;  // if known, the only exit code that failing tests explain
  Globs skip;              // files whose findings do not count
  std::string fix;         // a script that fixes the files given as arguments
  Globs fixable;
  std::vector<Pattern> suppressions;
  Pattern evasions;  // ordinary code, but no way to fix one of its findings
  Duration timeout = config::GateSection::timeout.default_value();
  Strings hidden;
  config::Access access;

  bool lists_tests() const {
    using enum ReportFormat;
    return report == junit || report == go || report == jest || report == cargo;
  }
  bool lists_findings() const { return !lists_tests() && report != ReportFormat::exit; }
};

}  // namespace korun::lang
