#pragma once

#include "project/checks.hpp"
#include "project/ci_checks.hpp"
#include "project/npm_workspace.hpp"

namespace korun::project {

// What all projects of a repository have in common.
struct DetectionInputs {
  const workspace::ProjectFiles& files;
  const NpmWorkspace& packages;
  const std::vector<CiCheck>& ci;
  Strings ci_tools;
  std::string_view asked;  // as for detect_checks
};

struct ProjectGates {
  std::vector<lang::Gate> gates;
  Environment environment;
  Strings program_folders;  // as they start the PATH of that
  std::string search_path;  // the same PATH, for this machine
};

// Those of one of `checks.projects`. It adds to the notices and the tool folders of `checks`, and leaves out what one
// of its gates does already.
ProjectGates detect_project_gates(const DetectionInputs& inputs, const Subproject& project, Checks& checks);

}  // namespace korun::project
