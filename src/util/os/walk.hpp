#pragma once

#include <functional>

#include "util/os/files.hpp"

namespace korun {

// What lstat says of a file. It changes whenever the file does, unless both happen within one tick of the clock.
struct Stamp {
  std::int64_t changed_ns = 0;
  std::int64_t modified_ns = 0;
  std::int64_t size = 0;
  std::uint64_t inode = 0;
  std::uint64_t mode = 0;
  bool operator==(const Stamp&) const = default;
};

Result<Stamp> stamp_of(const Path& path);

struct Walked {
  struct File {
    std::string path;
    Stamp stamp;
  };
  std::vector<File> files;  // regular files and links, sorted by path
  Strings others;           // folders that were not entered, pipes, sockets and devices
};

// Follows no link. Paths are relative to `root`; `enter` chooses the folders to look into.
Result<Walked> walk(const Path& root, const std::function<bool(const std::string&)>& enter);

}  // namespace korun
