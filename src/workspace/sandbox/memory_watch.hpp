#pragma once

#include "util/os/files.hpp"

namespace korun::workspace {

struct Descendant {
  pid_t id;
  int depth;  // one for a child
};

std::vector<Descendant> descendants_of(pid_t ancestor);

// Half of this machine's memory, or its control group's; on a small one, three quarters up to 8 GiB.
double default_memory_limit();

// Measures the memory that one command really holds. Address space that it only reserves does not count.
struct MemoryWatch {
  double limit;
  std::vector<Path> memory_folders;  // tmpfs mounts and overlays, by their paths in the sandbox
  std::vector<dev_t> disks;          // these are not such mounts, even where they are a tmpfs

  double temporary_files_limit() const { return limit / 2; }
  // Why the command must stop; empty if it need not. `processes` are those under its keeper.
  std::string check(const std::vector<Descendant>& processes) const;
};

}  // namespace korun::workspace
