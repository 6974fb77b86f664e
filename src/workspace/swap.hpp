#pragma once

#include "workspace/attributes.hpp"
#include "workspace/site.hpp"
#include "workspace/tree.hpp"

namespace korun::workspace {

// Puts a patch into the checkout so that it can be finished or taken back after a crash at any point.
//
// The new files are first written to a staging folder, which is where a full disk shows. Each is then exchanged with
// the checkout's in one step, and what came out is checked: so an edit made at the last moment is noticed, and kept.
// The staging folder itself shows how far the swap has come.
class Swap {
 public:
  // The patch's blobs are in `objects`. A file that `attributes` do not name keeps those of the one that it replaces.
  Swap(const Site& site, ObjectStore objects, const Patch& patch, const Attributes& attributes, const Scope& scope);

  // Touches none of the user's files.
  Result<> stage() const;
  Result<bool> is_all_in() const;
  // Swaps in whatever is not in yet. Fault::conflict, naming the file, if one is not what the patch expects.
  Result<> finish() const;
  // Takes back whatever is in, keeping edits made since. Gives a line for each file that it could not put right.
  Result<Strings> take_back() const;
  Result<> clean_up() const;

 private:
  Path staged(std::size_t index) const { return staging_ / std::to_string(index); }
  std::vector<std::size_t> order() const;
  Result<bool> is_swapped(std::size_t index) const;
  Result<> swap_in(std::size_t index) const;
  Result<> check_displaced(std::size_t index) const;
  Result<> swap_out(std::size_t index) const;

  const Site& site_;
  ObjectStore objects_;
  const Patch& patch_;
  const Attributes& attributes_;
  const Scope& scope_;
  Path root_;
  Path staging_;
};

}  // namespace korun::workspace
