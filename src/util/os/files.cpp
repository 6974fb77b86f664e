#include "util/os/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/core/hash.hpp"

namespace korun {

Fd::~Fd() {
  const int earlier = errno;
  if (number_ >= 0) close(number_);
  errno = earlier;
}

std::unexpected<Error> fail_errno(std::string_view action, const Path& path) {
  const int code = errno;
  return fail(code == ENOENT || code == ENOTDIR ? Fault::missing : Fault::failed, "cannot {} {}: {}", action,
              path.string(), std::generic_category().message(code));
}

Result<std::string> read_all(const Fd& file, const Path& path, std::size_t limit) {
  struct stat status{};
  if (fstat(file.get(), &status) != 0) return fail_errno("read", path);
  if (!S_ISREG(status.st_mode)) return fail(Fault::bad_input, "{} is not a regular file", path.string());
  std::string bytes;
  std::size_t used = 0;
  // The size is a hint: the file may grow meanwhile, and those in /proc report none.
  for (auto wanted = static_cast<std::size_t>(status.st_size); wanted <= limit; wanted = used) {
    if (used == bytes.size()) bytes.resize(wanted + used + 512);
    const auto count = TEMP_FAILURE_RETRY(read(file.get(), bytes.data() + used, bytes.size() - used));
    if (count < 0) return fail_errno("read", path);
    used += static_cast<std::size_t>(count);
    if (count > 0) continue;
    bytes.resize(used);
    return bytes;
  }
  return fail(Fault::bad_input, "{} is larger than the limit of {} KiB", path.string(), limit >> 10U);
}

Result<> write_all(const Fd& file, const Path& path, std::string_view bytes) {
  while (!bytes.empty()) {
    const auto count = TEMP_FAILURE_RETRY(write(file.get(), bytes.data(), bytes.size()));
    if (count < 0) return fail_errno("write", path);
    bytes.remove_prefix(static_cast<std::size_t>(count));
  }
  return {};
}

Result<Fd> open_file(const Path& path, int flags, mode_t mode) {
  Fd file(open(path.c_str(), flags | O_CLOEXEC, mode));
  if (!file) return fail_errno((flags & O_CREAT) != 0 ? "write" : "open", path);
  return file;
}

Result<std::string> read_file(const Path& path, std::size_t limit) {
  // Without O_NONBLOCK, opening a named pipe would wait for a writer.
  return read_all(TRY(open_file(path, O_RDONLY | O_NONBLOCK)), path, limit);
}

Result<std::optional<std::string>> read_file_if_present(const Path& path, std::size_t limit) {
  auto bytes = read_file(path, limit);
  if (!bytes && bytes.error().fault == Fault::missing) return std::nullopt;
  return TRY(std::move(bytes));
}

Result<> write_file(const Path& path, std::string_view bytes, Durability durability) {
  const Path target = real_path(path);
  const Path temporary = target.parent_path() / fmt::format(".{}.{}.tmp", target.filename().string(), random_hex(4));
  TRY(make_folders(target.parent_path()));
  const auto written = [&]() -> Result<> {
    const Fd file(open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (!file) return fail_errno("write", path);
    if (struct stat old{}; stat(target.c_str(), &old) == 0) fchmod(file.get(), old.st_mode & ALLPERMS);
    TRY(write_all(file, path, bytes));
    if (durability == Durability::synced && fsync(file.get()) != 0) return fail_errno("write", path);
    if (rename(temporary.c_str(), target.c_str()) != 0) return fail_errno("replace", path);
    return {};
  }();
  if (!written) unlink(temporary.c_str());
  return written && durability == Durability::synced ? sync_path(target.parent_path()) : written;
}

Result<> sync_path(const Path& path) {
  const Fd file = TRY(open_file(path, O_RDONLY));
  if (fsync(file.get()) != 0) return fail_errno("sync", path);
  return {};
}

bool path_exists(const Path& path) {
  struct stat status{};
  return lstat(path.c_str(), &status) == 0;
}

bool is_folder(const Path& path) {
  std::error_code absent;
  return std::filesystem::is_directory(path, absent);
}

bool is_inside(const Path& path, const Path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

Path real_path(const Path& path) {
  std::error_code error;
  Path resolved = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  if (error) return path;
  return resolved.has_filename() ? resolved : resolved.parent_path();
}

Strings names_in(const Path& folder) {
  Strings names;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    names.push_back(entry->path().filename());
  }
  std::ranges::sort(names);
  return names;
}

Result<> make_folders(const Path& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) return fail("cannot make the folder {}: {}", path.string(), error.message());
  return {};
}

Result<> remove_tree(const Path& path) {
  if (unlink(path.c_str()) == 0 || errno == ENOENT || errno == ENOTDIR) return {};
  if (errno != EISDIR) return fail_errno("remove", path);
  chmod(path.c_str(), S_IRWXU);
  for (const auto& name : names_in(path)) TRY(remove_tree(path / name));
  if (rmdir(path.c_str()) != 0) return fail_errno("remove", path);
  return {};
}

}  // namespace korun
