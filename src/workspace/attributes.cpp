#include "workspace/attributes.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include "util/core/hash.hpp"

namespace korun::workspace {

void note_folders_of(const Path& root, const std::string& path, Attributes& attributes) {
  for (auto slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1)) {
    const std::string folder = path.substr(0, slash + 1);
    if (attributes.contains(folder)) continue;
    if (const auto stamp = stamp_of(root / folder)) attributes[folder] = {static_cast<mode_t>(stamp->mode & ALLPERMS)};
  }
}

Result<> make_folders_of(const Path& root, const std::string& path, const Attributes& attributes) {
  for (auto slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1)) {
    const std::string folder = path.substr(0, slash + 1);
    if (is_folder(root / folder)) continue;
    TRY(make_folders(root / folder));
    const auto noted = attributes.find(folder);
    if (noted != attributes.end()) TRY(set_attributes(root / folder, {noted->second.permissions | S_IRWXU}));
  }
  return {};
}

Result<> set_attributes(const Path& file, const FileAttributes& attributes) {
  constexpr std::int64_t billion = 1'000'000'000;
  const timespec modified{attributes.modified_ns / billion, attributes.modified_ns % billion};
  const std::array times = {timespec{0, UTIME_OMIT}, modified};
  if (chmod(file.c_str(), attributes.permissions) != 0) return fail_errno("set the mode of", file);
  if (attributes.modified_ns > 0 && utimensat(AT_FDCWD, file.c_str(), times.data(), 0) != 0)
    return fail_errno("set the time of", file);
  return {};
}

// Paths are in hexadecimal, as JSON cannot hold a name that is not UTF-8.
Json attributes_to_json(const Attributes& attributes) {
  Json json = Json::array();
  for (const auto& [path, each] : attributes) {
    json.push_back({{"path_hex", to_hex(path)},
                    {"permissions", each.permissions},
                    {"modified_ns", std::to_string(each.modified_ns)}});
  }
  return json;
}

Attributes attributes_from_json(const Json& json) {
  Attributes attributes;
  for (const auto& each : json) {
    attributes[from_hex(text_at(each, "path_hex"))] = {static_cast<mode_t>(to_count(number_at(each, "permissions"))),
                                                       parse_integer(text_at(each, "modified_ns")).value_or(0)};
  }
  return attributes;
}

std::optional<mode_t> permissions_of(const Path& root, const std::string& path) {
  const Path file = root / path.substr(0, path.find_last_not_of('/') + 1);
  const auto stamp = stamp_of(file);
  if (!stamp || S_ISLNK(stamp->mode) || real_path(file) != file) return std::nullopt;
  return stamp->mode & ALLPERMS;
}

Result<> apply_permission_changes(const Path& root, const PermissionChanges& changes, bool backwards) {
  for (const auto& [path, change] : changes) {
    if (permissions_of(root, path) == (backwards ? change.after : change.before))
      TRY(set_attributes(root / path, {backwards ? change.before : change.after}));
  }
  return {};
}

Json permission_changes_to_json(const PermissionChanges& changes) {
  Json json = Json::array();
  for (const auto& [path, change] : changes)
    json.push_back({{"path_hex", to_hex(path)}, {"before", change.before}, {"after", change.after}});
  return json;
}

PermissionChanges permission_changes_from_json(const Json& json) {
  PermissionChanges changes;
  for (const auto& each : json) {
    const auto mode_at = [&](const char* key) { return static_cast<mode_t>(to_count(number_at(each, key))); };
    changes[from_hex(text_at(each, "path_hex"))] = {mode_at("before"), mode_at("after")};
  }
  return changes;
}

}  // namespace korun::workspace
