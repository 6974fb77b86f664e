#pragma once

#include "util/os/files.hpp"

namespace korun {

// File access that cannot leave a folder, whatever another process does to it meanwhile. Paths are relative to the
// folder. Only `locate` follows links; the rest refuse them, so a rule checked on a located path holds for what is read
// or written. Errors name the relative path alone.
class ConfinedFolder {
 public:
  enum class Kind { file, folder, other };
  struct Child {
    std::string name;
    Kind kind;
  };

  static Result<ConfinedFolder> open(const Path& folder);

  // Where `path` really is, "." for the folder itself. It need not exist. Fault::bad_input if it leads outside.
  Result<Path> locate(const Path& path) const;

  bool exists(const Path& path) const;
  bool is_folder(const Path& path) const;
  // Sorted by name. A link is Kind::other.
  Result<std::vector<Child>> list(const Path& path) const;
  // Refuses anything but a regular file of at most `limit` bytes, without waiting on a pipe.
  Result<std::string> read(const Path& path, std::size_t limit) const;
  // Readers see the old bytes or the new. Makes missing folders, keeps the mode, and replaces only a regular file.
  Result<> write(const Path& path, std::string_view bytes) const;
  // With its missing parents.
  Result<Fd> make_folder(const Path& path) const;
  // A file, a link or an empty folder.
  Result<> remove(const Path& path) const;
  // Makes missing folders, and replaces nothing.
  Result<> move(const Path& from, const Path& to) const;

 private:
  ConfinedFolder(Path path, Fd root) : path_(std::move(path)), root_(std::move(root)) {}

  Path path_;
  Fd root_;
};

}  // namespace korun
