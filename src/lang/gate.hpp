#pragma once

#include "config/policy.hpp"
#include "config/sections/gates.hpp"
#include "config/settings.hpp"
#include "lang/toolchain.hpp"
#include "util/os/environment.hpp"
#include "workspace/project_files.hpp"

namespace korun {

// A command whose results the verdict compares.
struct Gate {
  std::string name;
  std::string tool;             // what a person would call it
  std::string run;              // a shell script
  std::string by_hand;          // what a lane is told to run, where that differs
  std::string report = "exit";  // the format of its results
  bool focuses = false;         // given files or packages as arguments, it runs only those
  bool compiles = false;        // each of its findings stops the code from running
  int no_tests_code = 0;
  int red_tests_code = 0;  // if known, the only exit code that failing tests explain
  Globs skip;              // files whose findings do not count
  std::string fix;         // a script that fixes the files given as arguments
  Globs fixable;
  Pattern suppressions;
  Pattern evasions;  // ordinary code, but no way to fix one of its findings
  Duration timeout = GateSection::timeout.default_value();
  Strings hidden;
  Access access;

  bool lists_tests() const { return report == "junit" || report == "go" || report == "jest" || report == "cargo"; }
  bool lists_findings() const { return !lists_tests() && report != "exit"; }
};

// How a project is checked.
struct Checks {
  std::vector<const Toolchain*> toolchains;
  std::vector<Gate> gates;  // those that only read come first
  Environment environment;  // for gates and lanes
  Strings notices;

  const Gate* find(std::string_view name) const;
  Strings hidden() const;
  bool is_source(std::string_view path) const;
};

// A gate that the user wrote, judged by its exit code.
Gate own_gate(const std::string& name, const std::string& script);
// A variable whose name ends in PATH is added to, at the front.
void set_variable(Environment& environment, const std::string& name, const std::string& value);

// Detects toolchains and their gates, then applies the settings and the policy's ci.command. `asked` is "build" or
// "lint" when the user runs that command, which brings in gates that the project has not chosen for itself.
Result<Checks> detect_checks(const ProjectFiles& files, const Settings& settings, const Policy& policy,
                             std::string_view asked = "");
// Takes out the gates whose pipeline the project's topology has switched off, with a notice for each.
Result<> obey_topology(const Path& project, Checks& checks);

}  // namespace korun
