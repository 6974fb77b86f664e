#pragma once

#include "workspace/stamps.hpp"

namespace korun::workspace {

struct SlotHistory {
  Strings object_folders;  // as the slot's commands see them
  std::string references;  // the user's HEAD and tags; empty to leave the history out
  std::string shallow;     // where that history is cut off
};

// Writes a throwaway .git into `folder`: HEAD is a commit of `tree` and the index matches `stamps`, so that git shows
// only what changes afterwards. It ignores the `carried` paths, which the user's git may ignore by rules that are not
// in the tree. korun itself never runs git there.
Result<> write_slot_git(const Path& folder, const Tree& tree, const Stamps& stamps, const SlotHistory& history,
                        const Strings& carried);

}  // namespace korun::workspace
