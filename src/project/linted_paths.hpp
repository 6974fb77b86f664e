#pragma once

#include "workspace/project_files.hpp"

namespace korun::project {

// One command with which a project runs a linter or formatter itself.
struct LintCommand {
  std::string folder;  // as in Subproject
  std::string script;
};

// The files and folders that these commands name, from the top of `files`. Empty if one of them checks everything, or
// if korun cannot tell what it checks.
Strings linted_paths(const workspace::ProjectFiles& files, const std::vector<LintCommand>& commands);

}  // namespace korun::project
