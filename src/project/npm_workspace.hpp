#pragma once

#include <set>

#include "project/subprojects.hpp"

namespace korun::project {

// The packages of a repository, and which of them use which others. Folders are as in Subproject.
class NpmWorkspace {
 public:
  NpmWorkspace(const workspace::ProjectFiles& files, const std::vector<Subproject>& projects);

  // A package that it needs and no node_modules has; empty if there is none.
  std::string missing_package(const std::string& folder) const;
  // The packages of the repository that it uses, however indirectly, each after those that it uses in turn.
  Strings used_by(const std::string& folder) const;
  // What to put before a script in that folder so that those are built, as their output is not in the snapshot.
  std::string build_script(const std::string& folder) const;

 private:
  struct Package {
    std::string missing;
    Strings uses;                           // the folders of those that it names itself
    std::string builder;                    // its build script
    std::optional<std::string> built_from;  // the folder whose script builds it; none if git has all that it exports
  };

  std::optional<std::string> nearest_builder(const std::string& folder) const;
  void add_used(const std::string& folder, std::set<std::string>& seen, Strings& used) const;

  std::map<std::string, Package> packages_;  // by folder
};

}  // namespace korun::project
