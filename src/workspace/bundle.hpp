#pragma once

#include "util/core/scope.hpp"
#include "workspace/objects.hpp"

// Trees travel between stores as git bundles, of one commit whose parent holds the tree that the receiver has.
namespace korun::workspace {

// What `tree` has beyond `base`, with changed files as deltas. With no base, all of it.
Result<std::string> make_bundle(const ObjectStore& objects, const ObjectId& tree, const std::optional<ObjectId>& base,
                                const Scope& scope);
// Stores each of its objects under the id that its bytes give. Whether they make a whole tree is not checked. It
// is refused if they come to `limit` bytes.
Result<> take_in_bundle(const ObjectStore& objects, std::string_view bundle, const std::optional<ObjectId>& base,
                        std::size_t limit, const Scope& scope);

}  // namespace korun::workspace
