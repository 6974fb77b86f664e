#pragma once

#include "config/policy.hpp"
#include "lang/toolchain.hpp"
#include "workspace/project_files.hpp"

namespace korun::project {

// How a project is checked.
struct Checks {
  std::vector<const lang::Toolchain*> toolchains;
  std::vector<lang::Gate> gates;  // those that only read come first
  Environment environment;        // for gates and lanes
  Strings notices;

  const lang::Gate* find(std::string_view name) const;
  Strings hidden() const;
  bool is_source(std::string_view path) const;
};

// A gate that the user wrote, judged by its exit code.
lang::Gate own_gate(const std::string& name, const std::string& script);
// A variable whose name ends in PATH is added to, at the front.
void set_variable(Environment& environment, const std::string& name, const std::string& value);

// Detects toolchains and their gates, then applies the settings and the policy's ci.command. `asked` is "build" or
// "lint" when the user runs that command, which brings in gates that the project has not chosen for itself.
Result<Checks> detect_checks(const workspace::ProjectFiles& files, const config::Settings& settings,
                             const config::Policy& policy, std::string_view asked = "");
// Takes out the gates whose pipeline the project's topology has switched off, with a notice for each.
Result<> obey_topology(const Path& project, Checks& checks);

}  // namespace korun::project
