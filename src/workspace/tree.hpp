#pragma once

#include <memory>

#include "util/formats/json.hpp"
#include "workspace/objects.hpp"

namespace korun::workspace {

struct Entry {
  std::string path;  // from the repository's root
  Blob blob;
};

// An unchanging set of files, stored as a git tree. Cheap to copy.
class Tree {
 public:
  // `entries` must be sorted by path. Fault::conflict if one path is both a file and a folder.
  // Folders that are the same in `stored` are not looked for in the store again.
  static Result<Tree> make(const ObjectStore& objects, std::vector<Entry> entries, const Tree& stored);

  // Fault::missing if it has been pruned. Refuses a path that could leave its folder, and more files and folders than
  // that.
  static Result<Tree> load(const ObjectStore& objects, const ObjectId& id, std::size_t most_names = 5'000'000);

  const ObjectId& id() const { return content_->id; }
  const std::vector<Entry>& entries() const { return content_->entries; }
  // The tree objects of all its folders, sorted.
  const std::vector<ObjectId>& folder_ids() const { return content_->folder_ids; }
  std::optional<Blob> find(std::string_view path) const;
  bool has_folder(std::string_view path) const;
  // With each change's `after` in place, whatever was there.
  Result<Tree> with(const ObjectStore& objects, const Patch& patch) const;

 private:
  struct Content {
    std::vector<Entry> entries;
    std::vector<ObjectId> folder_ids;
    ObjectId id{};
  };
  std::shared_ptr<const Content> content_ = std::make_shared<Content>();
};

Patch difference_between(const Tree& before, const Tree& after);
}  // namespace korun::workspace
