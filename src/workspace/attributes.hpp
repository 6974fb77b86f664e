#pragma once

#include <map>

#include "util/formats/json.hpp"
#include "util/os/walk.hpp"

namespace korun::workspace {

// What a blob does not say of a file, and undo must give back with it.
struct FileAttributes {
  mode_t permissions = 0;
  std::int64_t modified_ns = 0;  // zero if the file should look newly written
};

// By path from the repository's root. A folder's ends in a slash.
using Attributes = std::map<std::string, FileAttributes>;

// Notes the permissions of the folders that hold `path`, as removing it may remove them too.
void note_folders_of(const Path& root, const std::string& path, Attributes& attributes);
// Makes the missing folders that hold `path`, with the permissions that are noted for them.
Result<> make_folders_of(const Path& root, const std::string& path, const Attributes& attributes);
Result<> set_attributes(const Path& file, const FileAttributes& attributes);

Json attributes_to_json(const Attributes& attributes);
Attributes attributes_from_json(const Json& json);

// Of files and folders whose content stayed as it was. By path, as above.
struct PermissionChange {
  mode_t before = 0;
  mode_t after = 0;
};
using PermissionChanges = std::map<std::string, PermissionChange>;

// Empty if it is gone, or if a link leads there.
std::optional<mode_t> permissions_of(const Path& root, const std::string& path);
// Makes the changes, or with `backwards` takes them back, wherever nobody has set other permissions since.
Result<> apply_permission_changes(const Path& root, const PermissionChanges& changes, bool backwards);

Json permission_changes_to_json(const PermissionChanges& changes);
PermissionChanges permission_changes_from_json(const Json& json);

}  // namespace korun::workspace
