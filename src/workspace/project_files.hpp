#pragma once

#include "util/core/pattern.hpp"
#include "workspace/site.hpp"
#include "workspace/tree.hpp"

namespace korun::workspace {

// A tree as the project sees it: paths start at the project's folder.
class ProjectFiles {
 public:
  ProjectFiles(const Site& site, Tree tree) : site_(&site), tree_(std::move(tree)), prefix_(site.repository.prefix) {}

  // With paths that start at that folder, which is empty or ends in a slash.
  ProjectFiles below(std::string_view folder) const;

  const Site& site() const { return *site_; }
  const Tree& tree() const { return tree_; }
  bool has_file(std::string_view path) const { return tree_.find(from_root(path)).has_value(); }
  bool has_folder(std::string_view path) const { return tree_.has_folder(from_root(path)); }
  // Without a BOM; empty if there is no such file.
  std::string read(std::string_view path) const;
  Strings matching(const Globs& globs, std::size_t most = SIZE_MAX) const;
  // The same for one glob. With a leading slash it names files at one depth only, and is much quicker.
  Strings matching(const std::string& glob, std::size_t most = SIZE_MAX) const;

 private:
  std::string from_root(std::string_view path) const;

  const Site* site_;
  Tree tree_;
  std::string prefix_;
};

// A path from the repository's root as the project sees it; one outside the project stays as it is.
std::string_view in_project(const Repository& repository, std::string_view path);

}  // namespace korun::workspace
