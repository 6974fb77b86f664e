#pragma once

#include <sys/stat.h>

#include "util/core/time.hpp"
#include "workspace/sandbox/disk_room.hpp"
#include "workspace/sandbox/memory_watch.hpp"

namespace korun::workspace {

// Measures what one command writes, from the moment that it is made. It asks the file systems for their room, which is
// quick, and looks at the files only if much of that has gone.
class DiskWatch {
 public:
  // `folders` are all that the command can write to. Those inside `checkout` are the user's, and the others korun's.
  DiskWatch(double limit, std::vector<Path> folders, Path checkout);

  std::vector<dev_t> devices() const;
  // Why the command must stop: it passed the limit, or took most of the room that was left. Empty if it need not.
  // `processes` are the command's, and none once it has ended.
  std::string check(const std::vector<Descendant>& processes);
  // Once it has ended: removes what it wrote. In the checkout, where the user may have written too, that is only a new
  // file that the command had open when it was stopped, or that the full disk cut short. It gives those by name.
  Strings free_room() const;

 private:
  struct Written {
    Path path;
    dev_t device;
    ino_t inode;
    double bytes;
    bool is_new;
  };

  std::vector<Written> written_in(const Path& folder) const;
  std::string measure() const;
  bool is_surely_the_commands(const Written& file, double total_bytes) const;

  double limit_;
  std::vector<Path> folders_;
  Path checkout_;
  std::int64_t start_ns_;
  std::vector<std::pair<Path, DiskRoom>> rooms_;  // at the start, one for each file system
  std::vector<struct stat> open_files_;           // of the command, at the last look
  Stopwatch since_measured_;
  Duration measuring_took_{};
};

}  // namespace korun::workspace
