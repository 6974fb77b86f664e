#include "workspace/sandbox/memory_watch.hpp"

#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <map>

#include "workspace/sandbox/disk_room.hpp"

namespace korun::workspace {
namespace {

std::string process_file(pid_t id, std::string_view name) {
  return read_file(fmt::format("/proc/{}/{}", id, name)).value_or("");
}

// From a line such as "RssAnon:   128 kB".
std::optional<double> bytes_at(std::string_view figures, std::string_view name) {
  for (const auto line : split_lines(figures)) {
    if (!line.starts_with(name) || !line.ends_with(" kB")) continue;
    const auto number = parse_integer(trim(line.substr(name.size(), line.size() - name.size() - 3)));
    return 1024.0 * static_cast<double>(number.value_or(0));
  }
  return std::nullopt;
}

// A page that forked processes share counts for each of them, unless `exactly`, which is slow.
double memory_of(const std::vector<Descendant>& processes, bool exactly) {
  double bytes = 0;
  for (const auto& process : processes) {
    const std::string status = process_file(process.id, "status");
    const std::string shares = exactly ? process_file(process.id, "smaps_rollup") : "";
    for (const auto& [share, whole] :
         {std::pair("Pss_Anon:", "RssAnon:"), {"Pss_Shmem:", "RssShmem:"}, {"SwapPss:", "VmSwap:"}})
      bytes += bytes_at(shares, share).value_or(bytes_at(status, whole).value_or(0));
  }
  return bytes;
}

double temporary_bytes(const MemoryWatch& watch, const std::vector<Descendant>& processes) {
  // Bubblewrap and its init come first, and start the command only when all is mounted.
  const auto inside = std::ranges::find(processes, 3, &Descendant::depth);
  if (inside == processes.end()) return 0;
  std::map<dev_t, double> used;
  for (const auto& folder : watch.memory_folders) {
    const std::string path = fmt::format("/proc/{}/root{}", inside->id, folder.native());
    struct statfs figures{};
    struct stat status{};
    if (statfs(path.c_str(), &figures) != 0 || stat(path.c_str(), &status) != 0) continue;
    const bool is_overlay = figures.f_type == OVERLAYFS_SUPER_MAGIC;
    if ((figures.f_flags & ST_RDONLY) != 0 || has(watch.disks, status.st_dev)) continue;
    // All the overlays write to one tmpfs, and each gives its figures.
    if (is_overlay || figures.f_type == TMPFS_MAGIC)
      used[is_overlay ? 0 : status.st_dev] =
          static_cast<double>((figures.f_blocks - figures.f_bfree) * figures.f_bsize);
  }
  double bytes = 0;
  for (const auto& [device, each] : used) bytes += each;
  return bytes;
}

double usable_memory() {
  auto bytes = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  const std::string groups = read_file("/proc/self/cgroup").value_or("");
  for (const auto line : split_lines(groups)) {
    if (!line.starts_with("0::/")) continue;
    for (Path group = fmt::format("/sys/fs/cgroup{}", line.substr(3)); group != "/sys/fs";
         group = group.parent_path()) {
      const auto most = parse_integer(trim(read_file(group / "memory.max").value_or("")));
      if (most) bytes = std::min(bytes, static_cast<double>(*most));
    }
  }
  return bytes;
}

}  // namespace

std::vector<Descendant> descendants_of(pid_t ancestor) {
  std::vector<Descendant> all = {{ancestor, 0}};
  for (std::size_t next = 0; next < all.size(); ++next) {
    const Descendant parent = all[next];
    for (const auto& thread : names_in(fmt::format("/proc/{}/task", parent.id))) {
      const std::string children = process_file(parent.id, fmt::format("task/{}/children", thread));
      for (const auto child : split(children, ' '))
        all.push_back({static_cast<pid_t>(parse_integer(child).value_or(0)), parent.depth + 1});
    }
  }
  all.erase(all.begin());
  return all;
}

double default_memory_limit() {
  static const double usable = usable_memory();
  return std::max(usable / 2, std::min(usable * 3 / 4, 8.0 * 1024 * 1024 * 1024));
}

std::string MemoryWatch::check(const std::vector<Descendant>& processes) const {
  const double temporary = temporary_bytes(*this, processes);
  if (temporary > temporary_files_limit()) {
    return fmt::format("its temporary files, which are kept in memory, passed {}, half of limits.memory",
                       format_size(temporary_files_limit()));
  }
  if (temporary + memory_of(processes, false) <= limit || temporary + memory_of(processes, true) <= limit) return "";
  return fmt::format("it took more than {} of memory, which is limits.memory", format_size(limit));
}

}  // namespace korun::workspace
