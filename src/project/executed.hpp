#pragma once

#include "workspace/project_files.hpp"

namespace korun::project {

// Globs of the files that a script executes, as opposed to those it merely names: programs given by path and an
// interpreter's script, also where it reaches them through make, task or npm.
Strings executed_files(const workspace::ProjectFiles& files, std::string_view script);

}  // namespace korun::project
