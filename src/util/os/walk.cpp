#include "util/os/walk.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <array>

#include "util/core/parallel.hpp"

namespace korun {
namespace {

Stamp stamp_from(const struct stat& status) {
  const auto nanoseconds = [](const timespec& time) { return (time.tv_sec * 1'000'000'000) + time.tv_nsec; };
  return {nanoseconds(status.st_ctim), nanoseconds(status.st_mtim), status.st_size, status.st_ino, status.st_mode};
}

struct WalkedFolder {
  std::string prefix;  // ends in a slash unless empty
  std::vector<Walked::File> entries;
  std::size_t first_child = 0;
};

// Folder names get a slash, so that they sort as the paths inside them do. What vanishes meanwhile is left out.
Result<> read_folder(const Path& root, const Fd& top, WalkedFolder& folder) {
  const std::string name = folder.prefix.empty() ? "." : folder.prefix.substr(0, folder.prefix.size() - 1);
  const Fd opened(openat(top.get(), name.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  if (!opened) return errno == ENOENT ? Result<>() : fail_errno("read", root / name);
  // readdir would add three system calls and an allocation to each folder.
  alignas(dirent64) std::array<char, 32768> buffer;
  for (ssize_t size = 0; (size = getdents64(opened.get(), buffer.data(), buffer.size())) != 0;) {
    if (size < 0) return errno == ENOENT ? Result<>() : fail_errno("read", root / name);
    if (folder.entries.empty()) folder.entries.reserve(size / 32);
    for (ssize_t at = 0; at < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(buffer.data() + at);
      at += entry->d_reclen;
      const std::string_view entry_name = entry->d_name;
      if (entry_name == "." || entry_name == "..") continue;
      struct stat status{};
      status.st_mode = S_IFDIR;
      if (entry->d_type != DT_DIR && fstatat(opened.get(), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
        if (errno == ENOENT) continue;
        return fail_errno("read", root / name / entry_name);
      }
      std::string path;
      path.reserve(folder.prefix.size() + entry_name.size() + 1);
      path.append(folder.prefix).append(entry_name).append(S_ISDIR(status.st_mode) ? "/" : "");
      folder.entries.push_back({std::move(path), stamp_from(status)});
    }
  }
  std::ranges::sort(folder.entries, {}, &Walked::File::path);
  return {};
}

void collect_files(std::vector<WalkedFolder>& folders, std::size_t index, Walked& walked) {
  std::size_t child = folders[index].first_child;
  for (auto& entry : folders[index].entries) {
    if (entry.path.ends_with('/')) {
      collect_files(folders, child++, walked);
    } else if (S_ISREG(entry.stamp.mode) || S_ISLNK(entry.stamp.mode)) {
      walked.files.push_back(std::move(entry));
    } else {
      walked.others.push_back(std::move(entry.path));
    }
  }
}

}  // namespace

Result<Stamp> stamp_of(const Path& path) {
  struct stat status{};
  if (lstat(path.c_str(), &status) != 0) return fail_errno("read", path);
  return stamp_from(status);
}

Result<Walked> walk(const Path& root, const std::function<bool(const std::string&)>& enter) {
  const Fd top = TRY(open_file(root, O_RDONLY | O_DIRECTORY));
  std::vector<WalkedFolder> folders(1);
  std::size_t count = 0;
  // One level of depth at a time, its folders shared among the cores.
  for (std::size_t start = 0, end = 1; start < end; start = std::exchange(end, folders.size())) {
    TRY(in_parallel(end - start, [&](std::size_t each) { return read_folder(root, top, folders[start + each]); }));
    for (std::size_t index = start; index < end; ++index) {
      std::vector<WalkedFolder> children;
      for (auto& entry : folders[index].entries) {
        if (!entry.path.ends_with('/')) continue;
        entry.path.pop_back();
        if (enter(entry.path)) children.push_back({entry.path += '/'});
      }
      count += folders[index].entries.size();
      folders[index].first_child = folders.size();
      append(folders, children);
    }
  }
  Walked walked;
  walked.files.reserve(count);
  collect_files(folders, 0, walked);
  return walked;
}

}  // namespace korun
