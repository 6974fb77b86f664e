#pragma once

#include "workspace/site.hpp"
#include "workspace/tree.hpp"

namespace korun::workspace {

// Copies of files that no snapshot holds. They have a store of their own, as lanes can read that of the snapshots.
ObjectStore backup_store(const Path& state);

// Makes sure that `to` has the patch's blobs, each of which is in the snapshots' store or among the backups.
Result<> copy_blobs(const Site& site, const Patch& patch, const ObjectStore& to);

// Writes the files as they were before the patch into a new folder under the state folder, for the user to look at.
// Gives that folder, which is never pruned.
Result<Path> rescue_earlier_versions(const Site& site, const Patch& patch);

}  // namespace korun::workspace
