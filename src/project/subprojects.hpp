#pragma once

#include "lang/toolchain.hpp"
#include "workspace/project_files.hpp"

namespace korun::project {

// A folder with a manifest, which has gates of its own. The folder that korun runs in is always one.
struct Subproject {
  std::string folder;  // empty for that one; else it ends in a slash
  std::vector<const lang::Toolchain*> toolchains;
  std::string obstacle;  // if set, why it has no gates

  bool has_source(std::string_view path) const;
};

// Each comes before those below it. `notices` is told of any with tests that is left out.
std::vector<Subproject> find_subprojects(const workspace::ProjectFiles& files, Strings& notices);

// The folders of those below `project` that have that toolchain too, starting at its own.
Strings nested_folders(const std::vector<Subproject>& all, const Subproject& project, const lang::Toolchain& toolchain);

}  // namespace korun::project
