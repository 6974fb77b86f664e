#pragma once

#include "workspace/sandbox/sandbox.hpp"

namespace korun::workspace {

// A mount keeps a command from changing a path, but not from moving a folder above it, and undo knows nothing of such
// paths. So their folders are held open while the command runs, to see where they go.
class GuardedFolders {
 public:
  // Of those mounts that guard a path inside `root`.
  GuardedFolders(Path root, const std::vector<Mount>& mounts);

  // Returns each path that has moved to its place, unless that is taken. Gives those that it returned.
  Result<Strings> move_back() const;

 private:
  struct Folder {
    Fd handle;
    Strings names;
  };

  Path root_;
  std::map<Path, Folder> folders_;
};

}  // namespace korun::workspace
