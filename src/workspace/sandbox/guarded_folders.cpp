#include "workspace/sandbox/guarded_folders.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

namespace korun::workspace {

GuardedFolders::GuardedFolders(Path root, const std::vector<Mount>& mounts) : root_(std::move(root)) {
  for (const auto& mount : mounts) {
    const Path place = mount.target.parent_path();
    if (mount.kind == Mount::Kind::writable || place == root_ || !is_inside(place, root_)) continue;
    Folder& folder = folders_[place];
    if (folder.names.empty()) folder.handle = Fd(open(place.c_str(), O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    folder.names.push_back(mount.target.filename());
  }
}

Result<Strings> GuardedFolders::move_back() const {
  Strings returned;
  for (const auto& [place, folder] : folders_) {
    Path moved = real_path(fmt::format("/proc/self/fd/{}", folder.handle.get()));
    // The command may have put a link in the old place, and nothing is written through one.
    if (!folder.handle || moved == place || !is_inside(moved, root_) || real_path(place) != place) continue;
    TRY(make_folders(place));
    for (const auto& name : folder.names) {
      if (renameat2(folder.handle.get(), name.c_str(), AT_FDCWD, (place / name).c_str(), RENAME_NOREPLACE) == 0)
        returned.push_back((place / name).lexically_relative(root_));
    }
    while (moved != root_ && rmdir(moved.c_str()) == 0) moved = moved.parent_path();
  }
  return returned;
}

}  // namespace korun::workspace
