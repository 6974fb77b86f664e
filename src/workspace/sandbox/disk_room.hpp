#pragma once

#include "util/os/files.hpp"

namespace korun::workspace {

// A file system's room, as far as an ordinary user may take it.
struct DiskRoom {
  dev_t device = 0;
  double total_bytes = 0;
  double free_bytes = 0;
  double free_files = 0;  // infinite where their number has no limit

  // Of the file system that holds `path`, or would hold it once it is made.
  static DiskRoom at(Path path);
  // Under 256 MiB and a twentieth of it, or under 100 more files.
  bool is_nearly_full() const;
};

// "512 KB", "3.5 GB".
std::string format_size(double bytes);

}  // namespace korun::workspace
