#include "workspace/stamps.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/core/parallel.hpp"
#include "util/core/time.hpp"

namespace korun::workspace {
namespace {

constexpr std::string_view stamps_format = "korun stamps 1 ";

const std::string& stamps_header() {
  static const std::string header =
      std::string(stamps_format) + read_file("/proc/sys/kernel/random/boot_id").value_or("\n");
  return header;
}

template <class T>
void put_raw(std::string& bytes, const T& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

template <class T>
bool take_raw(std::string_view& bytes, T& value) {
  if (bytes.size() < sizeof value) return false;
  bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
  bytes.remove_prefix(sizeof value);
  return true;
}

Stamps read_stamps(const Path& file, std::string_view header) {
  const std::string whole = read_file(file).value_or("");
  if (!whole.starts_with(header)) return {};
  std::string_view bytes = std::string_view(whole).substr(whole.find('\n') + 1);
  Stamps stamps;
  stamps.files.reserve(bytes.size() / 80);
  take_raw(bytes, stamps.taken_ns);
  for (Stamps::Known known; take_raw(bytes, known.stamp) && take_raw(bytes, known.blob) && bytes.contains('\0');) {
    known.path = bytes.substr(0, bytes.find('\0'));
    bytes.remove_prefix(known.path.size() + 1);
    stamps.files.push_back(std::exchange(known, {}));
  }
  return stamps;
}

}  // namespace

Result<std::optional<Blob>> blob_at(const Path& path) {
  const auto content = TRY(read_content(path));
  return content ? std::optional(content->blob()) : std::nullopt;
}

Result<std::optional<FileContent>> read_content(const Path& path) {
  const auto stamp = stamp_of(path);
  if (!stamp && stamp.error().fault != Fault::missing) return std::unexpected(stamp.error());
  if (!stamp || S_ISDIR(stamp->mode)) return std::nullopt;
  if (S_ISLNK(stamp->mode)) {
    std::error_code error;
    const Path target = std::filesystem::read_symlink(path, error);
    if (error) return fail("cannot read the link {}: {}", path.string(), error.message());
    return FileContent{FileMode::link, target.string()};
  }
  const auto file = open_file(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  if (!file && file.error().fault == Fault::missing) return std::nullopt;
  if (!file) return std::unexpected(file.error());
  std::string bytes = TRY(read_all(*file, path, max_file_size));
  return FileContent{(stamp->mode & S_IXUSR) != 0 ? FileMode::executable : FileMode::plain, std::move(bytes)};
}

Result<> create_content(const Path& path, const FileContent& content) {
  if (content.mode == FileMode::link) {
    return symlink(content.bytes.c_str(), path.c_str()) == 0 ? Result<>() : fail_errno("write", path);
  }
  const mode_t permissions = content.mode == FileMode::executable ? 0777 : 0666;
  return write_all(TRY(open_file(path, O_WRONLY | O_CREAT | O_EXCL, permissions)), path, content.bytes);
}

Stamps Stamps::begin() { return {.taken_ns = std::chrono::nanoseconds(now().time_since_epoch()).count()}; }

Stamps Stamps::load(const Path& file) { return read_stamps(file, stamps_header()); }
Stamps Stamps::load_of_any_age(const Path& file) { return read_stamps(file, stamps_format); }

Result<> Stamps::save(const Path& file) const {
  std::string bytes = stamps_header();
  bytes.reserve(files.size() * 128);
  put_raw(bytes, taken_ns);
  for (const auto& known : files) {
    put_raw(bytes, known.stamp);
    put_raw(bytes, known.blob);
    bytes.append(known.path).push_back('\0');
  }
  // Replacing a file makes ext4 flush the new one first, which a cache can do without.
  unlink(file.c_str());
  return write_file(file, bytes, Durability::cached);
}

std::optional<Blob> Stamps::recall(const Walked::File& file, std::size_t& cursor) const {
  int order = 1;
  while (cursor < files.size() && (order = files[cursor].path.compare(file.path)) < 0) ++cursor;
  if (order != 0) return {};
  const Known& known = files[cursor++];
  if (known.stamp != file.stamp || !is_settled(file.stamp)) return {};
  return known.blob;
}

Result<std::optional<Blob>> store_copy(const Path& file, const ObjectStore& objects) {
  const auto content = TRY(read_content(file));
  if (!content) return std::nullopt;
  const ObjectId id = TRY(objects.put("blob", content->bytes));
  return Blob{content->mode, id};
}

Result<std::size_t> Stamps::add_copies(const Path& root, std::vector<Walked::File> walked, const Stamps& known,
                                       const ObjectStore& objects) {
  std::vector<std::size_t> unknown;
  std::size_t cursor = 0;
  files.reserve(walked.size());
  for (auto& file : walked) {
    const auto blob = known.recall(file, cursor);
    if (!blob) unknown.push_back(files.size());
    files.push_back({std::move(file.path), file.stamp, blob.value_or(Blob())});
  }
  TRY(in_parallel(unknown.size(), [&](std::size_t each) -> Result<> {
    Known& file = files[unknown[each]];
    const auto blob = TRY(store_copy(root / file.path, objects));
    if (blob) file.blob = *blob;
    if (!blob) file.path.clear();
    return {};
  }));
  std::erase_if(files, [](const Known& file) { return file.path.empty(); });
  return unknown.size();
}

bool Stamps::is_settled(const Stamp& stamp) const {
  const bool whole_seconds = stamp.changed_ns % 1'000'000'000 == 0;
  const std::int64_t tick_ns = whole_seconds ? 2'000'000'000 : 20'000'000;
  return stamp.changed_ns + tick_ns < taken_ns;
}

}  // namespace korun::workspace
