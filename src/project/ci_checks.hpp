#pragma once

#include "workspace/project_files.hpp"

namespace korun::project {

// One command that the project's CI runs on a change, apart from those that only set it up or publish.
struct CiCheck {
  enum class Kind {
    tests,
    check,  // a linter or the like, which may be run as it stands
    other,
  };

  Kind kind = Kind::other;
  std::string tool;     // such as "mypy" or "cargo clippy"
  std::string command;  // a script, without the launcher that puts its program on PATH
  std::string folder;   // as in Subproject
  std::string step;     // the name that CI shows for it, if any
};

// From GitHub Actions, GitLab CI and pre-commit. A file that does not parse is named in `notices`.
std::vector<CiCheck> read_ci_checks(const workspace::ProjectFiles& files, Strings& notices);

}  // namespace korun::project
