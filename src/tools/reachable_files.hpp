#pragma once

#include "base/confined.hpp"
#include "base/pattern.hpp"
#include "tools/workbench.hpp"

namespace korun {

// The files that a model may touch, by the paths that it writes. Errors are worded for the model.
class ReachableFiles {
 public:
  static Result<ReachableFiles> open(const Workbench& workbench);

  // The real relative path. Refuses one that leads outside, or is forbidden as written or through a link.
  Result<Path> locate(std::string_view written) const;

  // These take located paths.
  bool is_folder(const Path& path) const { return folder_.is_folder(path); }
  Result<std::vector<ConfinedFolder::Child>> list(const Path& folder) const;
  // Refuses binary files. Fault::missing if there is none.
  Result<std::string> read(const Path& path) const;
  bool exists(const Path& path) const { return folder_.exists(path); }
  Result<> write(const Path& path, std::string_view text) const { return folder_.write(path, text); }
  // Visits files in order until `visit` returns false. Skips links, installed packages and caches.
  bool walk(const Path& folder, const std::function<bool(const Path&)>& visit) const;

 private:
  ReachableFiles(ConfinedFolder folder, Path shown_folder, Globs forbidden)
      : folder_(std::move(folder)), shown_folder_(std::move(shown_folder)), forbidden_(std::move(forbidden)) {}
  std::string where_else(const Path& path) const;

  ConfinedFolder folder_;
  Path shown_folder_;
  Globs forbidden_;
};

}  // namespace korun
