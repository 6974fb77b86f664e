#include "workspace/sandbox/disk_room.hpp"

#include <sys/stat.h>
#include <sys/statvfs.h>

#include <limits>

namespace korun::workspace {

DiskRoom DiskRoom::at(Path path) {
  constexpr double unlimited = std::numeric_limits<double>::infinity();
  struct stat status{};
  while (stat(path.c_str(), &status) != 0 && path.has_relative_path()) path = path.parent_path();
  struct statvfs figures{};
  // Some network file systems tell nothing.
  if (statvfs(path.c_str(), &figures) != 0 || figures.f_blocks == 0)
    return {status.st_dev, unlimited, unlimited, unlimited};
  const auto bytes = [&](fsblkcnt_t blocks) { return static_cast<double>(blocks * figures.f_frsize); };
  return {status.st_dev, bytes(figures.f_blocks), bytes(figures.f_bavail),
          figures.f_files == 0 ? unlimited : static_cast<double>(figures.f_favail)};
}

bool DiskRoom::is_nearly_full() const {
  return free_bytes < std::min(256.0 * 1024 * 1024, total_bytes / 20) || free_files < 100;
}

std::string format_size(double bytes) {
  const char* unit = "KB";
  double amount = bytes / 1024;
  for (const char* larger : {"MB", "GB", "TB"}) {
    if (amount < 1024) break;
    amount /= 1024;
    unit = larger;
  }
  return fmt::format("{:.{}f} {}", amount, amount < 10 ? 1 : 0, unit);
}

}  // namespace korun::workspace
