#pragma once

#include "util/secrets/secrets.hpp"
#include "workspace/site.hpp"
#include "workspace/tree.hpp"

namespace korun::workspace {

// Something outside the snapshot that slots get from the checkout.
struct Carried {
  enum class How { empty_folder, copy, read_only, copy_on_write };
  std::string path;
  How how;
  bool for_lanes;
};

struct Snapshot {
  Tree tree;
  std::vector<Carried> carried;
  Strings left_out;        // ignored or too large; folders end in a slash
  std::string references;  // HEAD and the tags, as `git show-ref` lists them
  Secrets secrets;         // the project's
};

// The checkout byte for byte: tracked and untracked files, and those of submodules and nested repositories. Writes only
// to the state folder. Any file that cannot be read makes it fail. `earlier`, which may be empty, only saves time.
Result<Snapshot> take_snapshot(const Site& site, const Tree& earlier, const Scope& scope);

// The blobs that the next snapshot expects to find stored.
std::set<ObjectId> latest_snapshot_blobs(const Site& site);

}  // namespace korun::workspace
