#pragma once

#include <set>

#include "domain/patch.hpp"
#include "util/core/hash.hpp"
#include "util/os/files.hpp"

namespace korun::workspace {

ObjectId object_id_of(std::string_view type, std::string_view bytes);

// Loose objects in a git folder of korun's own, which git can read too. Threads and processes may add at once.
class ObjectStore {
 public:
  explicit ObjectStore(Path git_folder) : git_folder_(std::move(git_folder)) {}
  // Makes the folder a bare repository, if it is not one.
  Result<> prepare() const;

  const Path& git_folder() const { return git_folder_; }
  Path path_of(const ObjectId& id) const;

  Result<ObjectId> put(std::string_view type, std::string_view bytes) const;
  Result<std::string> get(const ObjectId& id) const;
  // Makes the object survive a power cut.
  Result<> sync(const ObjectId& id) const;
  // Nobody else may be using the store.
  Result<> remove_all_but(const std::set<ObjectId>& kept) const;

 private:
  Path git_folder_;
};

}  // namespace korun::workspace
