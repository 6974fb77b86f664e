#pragma once

#include <set>

#include "util/core/text.hpp"
#include "util/core/time.hpp"

namespace korun {

enum class Outcome { passed, failed, skipped };

// One thing that a gate reported. Paths start at the project's folder.
struct Item {
  enum class Kind {
    test,
    unit,      // a test file or package as a whole; with an empty name, the whole gate
    finding,   // of a linter, formatter or type checker
    breakage,  // a finding that stops the code from running
  };

  Kind kind = Kind::test;
  std::string id;    // a test's, with its parameters; a finding's rule and message without numbers
  std::string name;  // what a ticket's target names: a test without parameters, a unit, or a finding's file
  std::string unit;  // the argument that makes the gate run it
  std::string file;
  int line = 0;
  Outcome outcome = Outcome::failed;
  bool errored = false;  // it failed before it could run
  std::string message;
  std::string folder;  // where its gate ran, at which the paths in its message may start
  std::string lacks;   // on a snapshot: what the sandbox withholds from it, and the remedy

  bool red() const { return outcome == Outcome::failed; }
  bool is_finding() const { return kind == Kind::finding || kind == Kind::breakage; }
  bool is_whole_gate() const { return kind == Kind::unit && name.empty(); }
};

struct Report {
  enum class Ending { finished, timed_out, not_started };

  std::string gate;
  Ending ending = Ending::finished;
  std::vector<Item> items;  // a gate that did not finish, or failed without saying where, has a red whole-gate item
  std::set<std::string> cut_short;  // units, some of whose tests never ran; the empty one stands for all
  Duration took{};
  bool lists_tests = false;
  std::string over_limit;  // why it was stopped, if that was for disk or memory; it then counts as timed out
  std::string fault;       // on a snapshot: why the gate can judge nothing, and the remedy

  std::size_t count(Item::Kind kind, Outcome outcome) const;
  bool has_tests() const;
  // "41 passed, 2 failed", "3 findings", "clean".
  std::string summary() const;
};

using Reports = std::vector<Report>;

// An empty report if that gate did not run.
const Report& report_of(const Reports& reports, std::string_view gate);

}  // namespace korun
