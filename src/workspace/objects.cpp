#include "workspace/objects.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

namespace korun::workspace {
namespace {

std::string object_header(std::string_view type, std::string_view bytes) {
  return fmt::format("{} {}{}", type, bytes.size(), '\0');
}

// Stored blocks, which git reads like any others. Compressing would triple the time of a first snapshot, and most
// source files fill one disk block either way.
std::string zlib_stream(std::string_view bytes) {
  std::string stream = "\x78\x01";
  const auto checksum = adler32_z(1, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  do {
    const auto block = bytes.substr(0, 0xFFFF);
    bytes.remove_prefix(block.size());
    const auto size = block.size();
    for (const auto byte : {std::size_t{bytes.empty()}, size, size >> 8U, ~size, ~size >> 8U}) {
      stream += static_cast<char>(byte);
    }
    stream += block;
  } while (!bytes.empty());
  for (const unsigned shift : {24U, 16U, 8U, 0U}) stream += static_cast<char>(checksum >> shift);
  return stream;
}

}  // namespace

ObjectId object_id_of(std::string_view type, std::string_view bytes) {
  return sha1({object_header(type, bytes), bytes});
}

Result<> ObjectStore::prepare() const {
  if (path_exists(git_folder_ / "HEAD")) return {};
  TRY(make_folders(git_folder_ / "objects"));
  TRY(make_folders(git_folder_ / "refs"));
  return write_file(git_folder_ / "HEAD", "ref: refs/heads/main\n");
}

Path ObjectStore::path_of(const ObjectId& id) const {
  return fmt::format("{}/objects/{}", git_folder_.native(), hex_of(id).insert(2, "/"));
}

Result<ObjectId> ObjectStore::put(std::string_view type, std::string_view bytes) const {
  const ObjectId id = object_id_of(type, bytes);
  const Path path = path_of(id);
  // A power cut can leave an object shorter than what it should hold.
  if (struct stat status{}; stat(path.c_str(), &status) == 0 && status.st_size > std::ssize(bytes)) return id;
  const Path temporary = fmt::format("{}.{}", path.native(), random_hex(4));
  auto file = open_file(temporary, O_WRONLY | O_CREAT | O_EXCL, 0444);
  if (!file) {
    TRY(make_folders(path.parent_path()));
    file = TRY(open_file(temporary, O_WRONLY | O_CREAT | O_EXCL, 0444));
  }
  auto written = write_all(*file, path, zlib_stream(object_header(type, bytes).append(bytes)));
  if (written && rename(temporary.c_str(), path.c_str()) == 0) return id;
  if (written) written = fail_errno("write", path);
  unlink(temporary.c_str());
  return std::unexpected(written.error());
}

Result<std::string> ObjectStore::get(const ObjectId& id) const {
  const Path path = path_of(id);
  const std::string stream = TRY(read_file(path));
  std::string bytes(stream.size(), '\0');
  uLongf size = bytes.size();
  if (uncompress(reinterpret_cast<Bytef*>(bytes.data()), &size, reinterpret_cast<const Bytef*>(stream.data()),
                 stream.size()) != Z_OK) {
    return fail("the stored copy {} is damaged; remove it and the file checkout.stamps above it", path.string());
  }
  bytes.resize(size);
  return bytes.erase(0, bytes.find('\0') + 1);
}

Result<> ObjectStore::sync(const ObjectId& id) const {
  TRY(sync_path(path_of(id)));
  return sync_path(path_of(id).parent_path());
}

Result<> ObjectStore::remove_all_but(const std::set<ObjectId>& kept) const {
  const Path objects = git_folder_ / "objects";
  for (const auto& folder : names_in(objects)) {
    for (const auto& name : names_in(objects / folder)) {
      const bool half_written = name.contains('.');
      if (half_written || !kept.contains(object_id_from_hex(folder + name))) TRY(remove_tree(objects / folder / name));
    }
  }
  return {};
}

}  // namespace korun::workspace
