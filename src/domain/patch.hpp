#pragma once

#include <optional>

#include "util/core/hash.hpp"
#include "util/formats/json.hpp"

namespace korun {

// As git would name the object.
using ObjectId = Sha1;

std::string hex_of(const ObjectId& id);
ObjectId object_id_from_hex(std::string_view hex);

enum class FileMode : std::uint32_t { plain = 0100644, executable = 0100755, link = 0120000 };

// A file's exact bytes, or a link's target.
struct Blob {
  FileMode mode = FileMode::plain;
  ObjectId id{};
  bool operator==(const Blob&) const = default;
};

struct Change {
  std::string path;
  std::optional<Blob> before;
  std::optional<Blob> after;
  bool operator==(const Change&) const = default;
};

// Sorted by path. It names only blobs, so it stays usable after the trees it came from are pruned.
using Patch = std::vector<Change>;

Patch reversed(Patch patch);
Strings paths_of(const Patch& patch);
Json patch_to_json(const Patch& patch);
Patch patch_from_json(const Json& json);

// Finds `path` in a vector sorted by its elements' paths; null if absent.
template <class T>
const T* find_by_path(const std::vector<T>& sorted, std::string_view path) {
  const auto found = std::ranges::lower_bound(sorted, path, std::less(), &T::path);
  return found != sorted.end() && found->path == path ? &*found : nullptr;
}

}  // namespace korun
