#pragma once

#include "util/os/watch.hpp"
#include "workspace/stamps.hpp"

namespace korun::workspace {

// The files of one slot, and what this process knows of them. Only the holder of the slot's lock may use it.
class SlotFiles {
 public:
  // The same object for as long as the process lives.
  static SlotFiles& at(const Path& slot_folder);
  explicit SlotFiles(const Path& slot_folder) : root_(slot_folder / "files"), saved_(slot_folder / "stamps") {}

  // Leaves exactly `tree`, rewriting only what differs.
  Result<> restore(const ObjectStore& objects, const Tree& tree);
  // Call it when all is in place. If nothing is written from now on but in `extras`, the next restore need not look at
  // every file. Extras are what was added beside the tree's files.
  void watch(const Tree& tree, Strings extras);

  bool was_written();  // since then
  const Stamps& stamps() const { return stamps_; }

 private:
  Result<> restore_once(const ObjectStore& objects, const Tree& tree, bool untouched);
  Result<> remove_stray(const Tree& tree, const std::string& path) const;

  Path root_;
  Path saved_;
  Stamps stamps_;
  FolderWatch watch_;
  std::optional<Strings> extras_;     // set while the watch covers every folder
  std::optional<Strings> rewritten_;  // by the last restore, if that relied on the watch
};

// Replaces whatever is there, and makes missing folders.
Result<> place_content(const Path& path, const FileContent& content);

}  // namespace korun::workspace
