#pragma once

#include "workspace/site.hpp"
#include "workspace/tree.hpp"

namespace korun::workspace {

// `change` made to a file that is `current` now. Fault::conflict, naming the file, if they clash.
Result<std::optional<Blob>> merge_change(const ObjectStore& objects, const Change& change,
                                         const std::optional<Blob>& current, const Scope& scope);
// What it takes to make the same changes to `current`; those already there are left out.
Result<Patch> merge_patch(const ObjectStore& objects, const Patch& patch, const Tree& current, const Scope& scope);

// As `git diff` prints it.
Result<std::string> patch_text(const ObjectStore& objects, const Patch& patch, const Scope& scope);
// Added and removed together.
Result<std::size_t> changed_lines(const ObjectStore& objects, const Patch& patch, const Scope& scope);
// By their numbers in the old text and in the new. Spaces at the end of a line do not count.
struct LineChanges {
  std::map<std::size_t, std::string> removed;
  std::map<std::size_t, std::string> added;
};
// For each of the patch's changes.
Result<std::vector<LineChanges>> line_changes(const ObjectStore& objects, const Patch& patch, const Scope& scope);
// Old path to new.
Result<std::map<std::string, std::string>> find_renames(const ObjectStore& objects, const Patch& patch,
                                                        const Scope& scope);

}  // namespace korun::workspace
