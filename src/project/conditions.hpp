#pragma once

#include "lang/toolchain.hpp"
#include "workspace/project_files.hpp"

namespace korun::project {

// Says whether the conditions of toolchains.yaml hold in one project's folder.
struct ConditionTester {
  workspace::ProjectFiles files;
  Strings nested;           // the folders of the projects below it, whose files are not its own
  std::string search_path;  // for $NAME
  std::string own_path;     // for own:NAME
  Strings ci_tools;         // for ci:NAME

  bool holds(const lang::Condition& condition) const;
  bool any_holds(const std::vector<lang::Condition>& conditions) const;
  bool applies(const lang::Conditions& conditions) const;
};

}  // namespace korun::project
