#include "workspace/project_files.hpp"

namespace korun::workspace {

std::string ProjectFiles::from_root(std::string_view path) const {
  const std::string whole = prefix_ + std::string(path);
  return path.starts_with("../") || path == "./" ? Path("/" + whole).lexically_normal().native().substr(1) : whole;
}

ProjectFiles ProjectFiles::below(std::string_view folder) const {
  ProjectFiles files = *this;
  files.prefix_ = from_root(folder);
  return files;
}

std::string ProjectFiles::read(std::string_view path) const {
  const auto blob = tree_.find(from_root(path));
  return blob ? std::string(without_bom(site_->objects.get(blob->id).value_or(""))) : "";
}

Strings ProjectFiles::matching(const Globs& globs, std::size_t most) const {
  Strings paths;
  auto entry = std::ranges::lower_bound(tree_.entries(), prefix_, {}, &Entry::path);
  for (; entry != tree_.entries().end() && entry->path.starts_with(prefix_) && paths.size() < most; ++entry) {
    const auto path = std::string_view(entry->path).substr(prefix_.size());
    if (globs.match(path)) paths.emplace_back(path);
  }
  return paths;
}

Strings ProjectFiles::matching(const std::string& glob, std::size_t most) const {
  const Globs globs({glob});
  if (!glob.starts_with('/') || glob.contains("**")) return matching(globs, most);
  const std::string start = from_root(glob.substr(1, glob.find_first_of("*?[") - 1));
  const auto slashes = std::ranges::count(glob, '/') - 1;
  Strings paths;
  auto entry = std::ranges::lower_bound(tree_.entries(), start, {}, &Entry::path);
  for (; entry != tree_.entries().end() && entry->path.starts_with(start) && paths.size() < most; ++entry) {
    const auto path = std::string_view(entry->path).substr(prefix_.size());
    if (std::ranges::count(path, '/') == slashes && globs.match(path)) paths.emplace_back(path);
  }
  return paths;
}

std::string_view in_project(const Repository& repository, std::string_view path) {
  return path.starts_with(repository.prefix) ? path.substr(repository.prefix.size()) : path;
}

}  // namespace korun::workspace
