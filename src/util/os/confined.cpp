#include "util/os/confined.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "util/core/hash.hpp"

namespace korun {
namespace {

std::unexpected<Error> fail_outside(const Path& path) {
  return fail(Fault::bad_input, "{} leads outside the project", path.string());
}

Result<Fd> open_beneath(const Fd& folder, const Path& path, int flags) {
  const open_how how{.flags = static_cast<unsigned>(flags | O_CLOEXEC),
                     .resolve = RESOLVE_BENEATH | RESOLVE_NO_SYMLINKS};
  Fd file(static_cast<int>(syscall(SYS_openat2, folder.get(), path.c_str(), &how, sizeof how)));
  if (file) return file;
  if (errno == EXDEV) return fail_outside(path);
  if (errno == ELOOP) return fail(Fault::bad_input, "{} goes through a link that cannot be followed", path.string());
  return fail_errno("open", path);
}

ConfinedFolder::Kind kind_of_child(const Fd& folder, const dirent& child) {
  struct stat status{};
  status.st_mode = DTTOIF(child.d_type);
  if (child.d_type == DT_UNKNOWN && fstatat(folder.get(), child.d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
    return ConfinedFolder::Kind::other;
  if (S_ISDIR(status.st_mode)) return ConfinedFolder::Kind::folder;
  return S_ISREG(status.st_mode) ? ConfinedFolder::Kind::file : ConfinedFolder::Kind::other;
}

}  // namespace

Result<ConfinedFolder> ConfinedFolder::open(const Path& folder) {
  Fd root = TRY(open_file(folder, O_PATH | O_DIRECTORY));
  return ConfinedFolder(real_path(folder), std::move(root));
}

Result<Path> ConfinedFolder::locate(const Path& path) const {
  if (path.native().contains('\0')) return fail(Fault::bad_input, "a path cannot hold a NUL byte");
  const Path real = real_path(path_ / path).lexically_normal();
  if (path.is_absolute() || !is_inside(real, path_)) return fail_outside(path);
  return real.lexically_relative(path_);
}

bool ConfinedFolder::exists(const Path& path) const { return open_beneath(root_, path, O_PATH).has_value(); }

bool ConfinedFolder::is_folder(const Path& path) const {
  return open_beneath(root_, path, O_PATH | O_DIRECTORY).has_value();
}

Result<std::vector<ConfinedFolder::Child>> ConfinedFolder::list(const Path& path) const {
  const Fd folder = TRY(open_beneath(root_, path, O_RDONLY | O_DIRECTORY));
  dirent** entries = nullptr;
  const int count = scandirat(folder.get(), ".", &entries, nullptr, nullptr);
  if (count < 0) return fail_errno("list", path);
  std::vector<Child> children;
  for (int index = 0; index < count; ++index) {
    const std::string name = entries[index]->d_name;
    if (name != "." && name != "..") children.push_back({name, kind_of_child(folder, *entries[index])});
    std::free(entries[index]);
  }
  std::free(static_cast<void*>(entries));
  std::ranges::sort(children, {}, &Child::name);
  return children;
}

Result<std::string> ConfinedFolder::read(const Path& path, std::size_t limit) const {
  return read_all(TRY(open_beneath(root_, path, O_RDONLY | O_NONBLOCK | O_NOCTTY)), path, limit);
}

Result<Fd> ConfinedFolder::make_folder(const Path& path) const {
  Path reached = ".";
  Fd folder = TRY(open_beneath(root_, reached, O_PATH | O_DIRECTORY));
  for (const Path& name : path) {
    reached = (reached / name).lexically_normal();
    if (mkdirat(folder.get(), name.c_str(), 0777) != 0 && errno != EEXIST) return fail_errno("make", reached);
    folder = TRY(open_beneath(root_, reached, O_PATH | O_DIRECTORY));
  }
  return folder;
}

Result<> ConfinedFolder::write(const Path& path, std::string_view bytes) const {
  if (path.is_absolute()) return fail_outside(path);
  const Fd folder = TRY(make_folder(path.parent_path()));
  const Path name = path.filename();
  struct stat old{};
  const bool exists = fstatat(folder.get(), name.c_str(), &old, AT_SYMLINK_NOFOLLOW) == 0;
  if (exists && !S_ISREG(old.st_mode)) return fail(Fault::bad_input, "{} is not a regular file", path.string());

  const std::string temporary = fmt::format(".{}.tmp", random_hex(8));
  const Fd file(openat(folder.get(), temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file) return fail_errno("write", path);
  if (exists) fchmod(file.get(), old.st_mode & ACCESSPERMS);
  auto written = write_all(file, path, bytes);
  const auto put_in_place = [&](unsigned how) {
    return renameat2(folder.get(), temporary.c_str(), folder.get(), name.c_str(), how) == 0;
  };
  // On ext4 a rename over a file waits for the disk, for milliseconds, and an exchange does not.
  const bool exchanged = written && exists && put_in_place(RENAME_EXCHANGE);
  if (written && !exchanged && !put_in_place(0)) written = fail_errno("replace", path);
  if (exchanged || !written) unlinkat(folder.get(), temporary.c_str(), 0);
  return written;
}

Result<> ConfinedFolder::remove(const Path& path) const {
  const Fd folder = TRY(open_beneath(root_, "." / path.parent_path(), O_PATH | O_DIRECTORY));
  if (unlinkat(folder.get(), path.filename().c_str(), is_folder(path) ? AT_REMOVEDIR : 0) == 0) return {};
  return fail_errno("delete", path);
}

Result<> ConfinedFolder::move(const Path& from, const Path& to) const {
  const Fd source = TRY(open_beneath(root_, "." / from.parent_path(), O_PATH | O_DIRECTORY));
  const Fd target = TRY(make_folder(to.parent_path()));
  if (renameat2(source.get(), from.filename().c_str(), target.get(), to.filename().c_str(), RENAME_NOREPLACE) == 0)
    return {};
  return fail_errno("move", from);
}

}  // namespace korun
