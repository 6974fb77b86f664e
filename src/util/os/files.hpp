#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>

#include "util/core/result.hpp"
#include "util/core/text.hpp"

namespace korun {

using Path = std::filesystem::path;

// Owns a file descriptor.
class Fd {
 public:
  explicit Fd(int number = -1) : number_(number) {}
  Fd(Fd&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Fd& operator=(Fd&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Fd();

  int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

// "cannot ACTION PATH: REASON" from errno. A file that does not exist gives Fault::missing.
std::unexpected<Error> fail_errno(std::string_view action, const Path& path);

// Whether a write must survive a power cut, or only a crash of this process.
enum class Durability { synced, cached };

constexpr std::size_t default_read_limit = std::size_t{256} << 20U;

// These take the path only to name it in errors.
Result<std::string> read_all(const Fd& file, const Path& path, std::size_t limit = default_read_limit);
Result<> write_all(const Fd& file, const Path& path, std::string_view bytes);

Result<Fd> open_file(const Path& path, int flags, mode_t mode = 0666);
// Refuses anything but a regular file of at most `limit` bytes.
Result<std::string> read_file(const Path& path, std::size_t limit = default_read_limit);
Result<std::optional<std::string>> read_file_if_present(const Path& path, std::size_t limit = default_read_limit);
// Readers see the old bytes or the new, never a part. Makes missing folders; keeps the mode, and a link as a link.
Result<> write_file(const Path& path, std::string_view bytes, Durability durability = Durability::synced);
// Flushes a file, or a folder's list of names, to the disk.
Result<> sync_path(const Path& path);

bool path_exists(const Path& path);  // a dangling link exists
bool is_folder(const Path& path);
// True for `folder` itself too. Compares names only.
bool is_inside(const Path& path, const Path& folder);
// The path with links resolved as far as it exists.
Path real_path(const Path& path);
// Sorted; empty if the folder cannot be read.
Strings names_in(const Path& folder);
Result<> make_folders(const Path& path);
// Follows no link, and opens up read-only folders on its way. A missing path is fine.
Result<> remove_tree(const Path& path);

}  // namespace korun
