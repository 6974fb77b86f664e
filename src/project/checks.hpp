#pragma once

#include "config/policy.hpp"
#include "lang/gate.hpp"
#include "project/subprojects.hpp"

namespace korun::project {

// How a repository is checked.
struct Checks {
  std::vector<Subproject> projects;
  std::vector<const lang::Toolchain*> toolchains;  // of all of them
  std::vector<lang::Gate> gates;                   // those that only read come first
  Environment environment;                         // for lanes, and gates that have none of their own
  std::vector<Path> tool_folders;                  // outside the repository, such as Poetry's virtualenv
  Strings not_run;                                 // the commands of CI that are no gate
  Strings notices;
  bool has_tests_off = false;  // by the user's choice

  const lang::Gate* find(std::string_view name) const;
  Strings hidden() const;
  bool is_source(std::string_view path) const;
  // Whether those globs of any toolchain match, from the folder of any project that has the path.
  bool matches(Globs lang::Toolchain::* globs, std::string_view path) const;
  // Those of the folder that korun runs in.
  const std::vector<const lang::Toolchain*>& top_toolchains() const;
};

// A gate that the user wrote, judged by its exit code.
lang::Gate own_gate(const std::string& name, const std::string& script);
// A variable whose name ends in PATH is added to, at the front.
void set_variable(Environment& environment, const std::string& name, const std::string& value);

// Detects projects and their gates, then applies the settings and the policy's ci.command. `asked` is "build" or
// "lint" when the user runs that command, which brings in gates that the project has not chosen for itself.
Result<Checks> detect_checks(const workspace::ProjectFiles& files, const config::Settings& settings,
                             const config::Policy& policy, std::string_view asked = "");
// Takes out the gates whose pipeline the project's topology has switched off, with a notice for each.
Result<> obey_topology(const Path& project, Checks& checks);

}  // namespace korun::project
