#include "workspace/sandbox/disk_watch.hpp"

#include <fcntl.h>

#include <map>

namespace korun::workspace {
namespace {

constexpr double bytes_in_block = 512;

// By the clock that stamps files.
std::int64_t file_clock_ns() {
  timespec time{};
  clock_gettime(CLOCK_REALTIME_COARSE, &time);
  return (time.tv_sec * 1'000'000'000) + time.tv_nsec;
}

// What must stay free for korun and for everyone else: a tenth of what there was, up to `most`.
bool is_in_reserve(double free_now, double free_before, double most) {
  return free_now < std::min(free_before / 10, most);
}

bool lacks_bytes(const DiskRoom& now, const DiskRoom& before) {
  return is_in_reserve(now.free_bytes, before.free_bytes, 1024.0 * 1024 * 1024);
}

bool lacks_files(const DiskRoom& now, const DiskRoom& before) {
  return is_in_reserve(now.free_files, before.free_files, 10'000);
}

std::vector<struct stat> files_open_for_writing(const std::vector<Descendant>& processes) {
  std::vector<struct stat> files;
  for (const auto& process : processes) {
    const Path folder = fmt::format("/proc/{}/fd", process.id);
    for (const auto& name : names_in(folder)) {
      struct stat status{};
      // The link's own mode says how the file was opened.
      const bool writes = lstat((folder / name).c_str(), &status) == 0 && (status.st_mode & S_IWUSR) != 0;
      if (writes && stat((folder / name).c_str(), &status) == 0) files.push_back(status);
    }
  }
  return files;
}

// Files that are open but have no name take room too.
double nameless_bytes(const std::vector<struct stat>& open_files, dev_t device) {
  std::map<ino_t, double> sizes;
  for (const auto& file : open_files) {
    if (file.st_nlink == 0 && file.st_dev == device)
      sizes[file.st_ino] = bytes_in_block * static_cast<double>(file.st_blocks);
  }
  double bytes = 0;
  for (const auto& [inode, size] : sizes) bytes += size;
  return bytes;
}

}  // namespace

DiskWatch::DiskWatch(double limit, std::vector<Path> folders, Path checkout)
    : limit_(limit), checkout_(std::move(checkout)), start_ns_(file_clock_ns()) {
  std::ranges::sort(folders);
  for (auto& folder : folders) {
    if (!folders_.empty() && is_inside(folder, folders_.back())) continue;
    if (const DiskRoom room = DiskRoom::at(folder); !has(devices(), room.device)) rooms_.emplace_back(folder, room);
    folders_.push_back(std::move(folder));
  }
}

std::vector<dev_t> DiskWatch::devices() const {
  std::vector<dev_t> all;
  all.reserve(rooms_.size());
  for (const auto& [folder, room] : rooms_) all.push_back(room.device);
  return all;
}

std::vector<DiskWatch::Written> DiskWatch::written_in(const Path& folder) const {
  using std::filesystem::recursive_directory_iterator;
  const auto is_recent = [&](const statx_timestamp& time) {
    return (time.tv_sec * 1'000'000'000) + time.tv_nsec >= start_ns_;
  };
  const dev_t device = DiskRoom::at(folder).device;
  std::vector<Written> written;
  std::error_code error;
  for (recursive_directory_iterator entry(folder, std::filesystem::directory_options::skip_permission_denied, error),
       end;
       !error && entry != end; entry.increment(error)) {
    struct statx status{};
    if (statx(AT_FDCWD, entry->path().c_str(), AT_SYMLINK_NOFOLLOW, STATX_BASIC_STATS | STATX_BTIME, &status) != 0)
      continue;
    const bool is_new = (status.stx_mask & STATX_BTIME) != 0 && is_recent(status.stx_btime);
    if (is_new || (!S_ISDIR(status.stx_mode) && is_recent(status.stx_ctime))) {
      const double bytes = bytes_in_block * static_cast<double>(status.stx_blocks) / std::max(status.stx_nlink, 1U);
      written.push_back({entry->path(), device, status.stx_ino, bytes, is_new});
    }
  }
  return written;
}

std::string DiskWatch::measure() const {
  std::map<dev_t, double> bytes;
  std::map<dev_t, double> files;
  for (const auto& folder : folders_) {
    for (const auto& each : written_in(folder)) {
      bytes[each.device] += each.bytes;
      ++files[each.device];
    }
  }
  double total = 0;
  for (const auto& [folder, before] : rooms_) {
    const DiskRoom now = DiskRoom::at(folder);
    const double taken = bytes[now.device] + nameless_bytes(open_files_, now.device);
    total += taken;
    // Others may be writing too. A command with a small part in it is not to blame.
    constexpr double least_share = 1.0 / 8;
    if (lacks_bytes(now, before) && taken >= (before.free_bytes - now.free_bytes) * least_share)
      return fmt::format("it filled the disk, with {} of the {} that were free", format_size(taken),
                         format_size(before.free_bytes));
    if (lacks_files(now, before) && files[now.device] >= (before.free_files - now.free_files) * least_share)
      return fmt::format("it filled the disk, with {:.0f} files", files[now.device]);
  }
  return total > limit_ ? fmt::format("it wrote more than {} to the disk, which is limits.disk", format_size(limit_))
                        : "";
}

std::string DiskWatch::check(const std::vector<Descendant>& processes) {
  double gone = 0;
  bool is_short = false;
  for (const auto& [folder, before] : rooms_) {
    const DiskRoom now = DiskRoom::at(folder);
    if (now.free_bytes < before.free_bytes) gone += before.free_bytes - now.free_bytes;
    is_short = is_short || lacks_bytes(now, before) || lacks_files(now, before);
  }
  // Others may free as much as it takes, so the files are also looked at now and then.
  const bool is_due = since_measured_.elapsed() > std::max<Duration>(std::chrono::seconds(10), measuring_took_ * 100);
  const bool has_rested = processes.empty() || since_measured_.elapsed() >= measuring_took_ * 4;
  const bool is_suspect = has_rested && (is_short || gone > limit_ / 2);
  if (!is_due && !is_suspect) return "";
  const Stopwatch watch;
  open_files_ = files_open_for_writing(processes);
  std::string reason = measure();
  measuring_took_ = watch.elapsed();
  since_measured_ = {};
  return reason;
}

bool DiskWatch::is_surely_the_commands(const Written& file, double total_bytes) const {
  if (!file.is_new || file.bytes * 100 < total_bytes || is_folder(file.path)) return false;
  const auto is_it = [&](const struct stat& open) { return open.st_dev == file.device && open.st_ino == file.inode; };
  const bool was_cut_short = file.bytes * 2 > total_bytes && DiskRoom::at(file.path).free_bytes < 64 * 1024;
  return was_cut_short || std::ranges::any_of(open_files_, is_it);
}

Strings DiskWatch::free_room() const {
  std::vector<std::vector<Written>> all;
  double total_bytes = 0;
  std::size_t total_files = 0;
  const auto bytes_of = [](const std::vector<Written>& files) {
    double bytes = 0;
    for (const auto& each : files) bytes += each.bytes;
    return bytes;
  };
  for (const auto& folder : folders_) {
    total_bytes += bytes_of(all.emplace_back(written_in(folder)));
    total_files += all.back().size();
  }
  Strings users;
  for (const auto& files : all) {
    // Other commands share the caches, which are left alone unless they are where it went.
    if (bytes_of(files) * 10 < total_bytes && files.size() * 2 < total_files) continue;
    for (const auto& each : files) {
      const bool is_users = is_inside(each.path, checkout_);
      if (is_users && !is_surely_the_commands(each, total_bytes)) continue;
      if (remove_tree(each.path) && is_users) users.push_back(each.path.lexically_relative(checkout_));
    }
  }
  return users;
}

}  // namespace korun::workspace
