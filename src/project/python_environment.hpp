#pragma once

#include "workspace/project_files.hpp"

namespace korun::project {

// The virtualenv or conda environment of the project in that folder, wherever its tool has put it: in a subfolder, or
// outside the repository, as Poetry, Pipenv, PDM and conda may. `files` are the project's.
std::optional<Path> find_python_environment(const Path& folder, const workspace::ProjectFiles& files);

}  // namespace korun::project
