#pragma once

#include <span>

#include "config/sections/gates.hpp"
#include "config/settings.hpp"
#include "util/core/enum_names.hpp"
#include "util/core/pattern.hpp"
#include "util/os/environment.hpp"

namespace korun::lang {

// How a gate tells its results.
enum class ReportFormat { exit, junit, go, jest, cargo, ruff, eslint, lines, files };

inline std::span<const std::string_view> names_of(ReportFormat) {
  static constexpr auto names =
      std::to_array<std::string_view>({"exit", "junit", "go", "jest", "cargo", "ruff", "eslint", "lines", "files"});
  return names;
}

// What a gate takes as arguments, to run only those tests.
enum class Focus { none, paths, names };

inline std::span<const std::string_view> names_of(Focus) {
  static constexpr auto names = std::to_array<std::string_view>({"none", "paths", "names"});
  return names;
}

// A command whose results the verdict compares.
struct Gate {
  std::string name;
  std::string kind;     // test, build, types, lint, vet or format, whatever its name
  std::string tool;     // what a person would call it
  std::string run;      // a shell script
  std::string by_hand;  // what a lane is told to run, where that differs
  ReportFormat report = ReportFormat::exit;
  Focus focus = Focus::none;
  bool by_hand_whole = false;  // that command takes no such arguments
  bool compiles = false;       // each of its findings stops the code from running
  int no_tests_code = 0;
  int red_tests_code = 0;        // if known, the only exit code that failing tests explain
  Globs skip;                    // files whose findings do not count
  std::string fix;               // a script that fixes the files given as arguments
  std::string folder;            // of its project, where it runs: empty, or ending in a slash
  Environment environment;       // of its project; a command for the whole repository has the lanes'
  std::optional<Globs> sources;  // the files that it checks; unknown for a command of the user's
  Strings used_folders;          // other projects whose code it runs
  bool only_new = false;  // the project may run its tool otherwise, so what it finds before a change is no ticket
  Strings linted_paths;   // if the project runs its tool only on these, old findings elsewhere are no ticket
  std::vector<Pattern> suppressions;
  Pattern evasions;  // ordinary code, but no way to fix one of its findings
  Duration timeout = config::GateSection::timeout.default_value();
  Strings hidden;
  config::Access access;

  bool covers(std::string_view path) const {
    const auto holds_it = [&](const std::string& each) { return path.starts_with(each); };
    return (holds_it(folder) || std::ranges::any_of(used_folders, holds_it)) && (!sources || sources->match(path));
  }
  bool files_tickets_for(const Path& file) const {
    const auto holds_it = [&](const std::string& each) { return is_inside(file, each); };
    return !only_new && (linted_paths.empty() || std::ranges::any_of(linted_paths, holds_it));
  }
  bool lists_tests() const {
    using enum ReportFormat;
    return report == junit || report == go || report == jest || report == cargo;
  }
  bool lists_findings() const { return !lists_tests() && report != ReportFormat::exit; }
};

}  // namespace korun::lang
