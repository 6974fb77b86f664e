#include "workspace/bundle.hpp"

#include "util/core/parallel.hpp"
#include "util/os/temporary.hpp"
#include "workspace/git.hpp"

namespace korun::workspace {
namespace {

// Both ends make the same commit for a base, so it need not travel.
Result<std::string> commit_tree_as(const ObjectStore& repository, const char* branch, const ObjectId& tree,
                                   const std::string& parent) {
  const std::string text = fmt::format("tree {0}\n{1}author {2}\ncommitter {2}\n\nsnapshot\n", hex_of(tree),
                                       parent.empty() ? "" : "parent " + parent + "\n", "korun <korun> 0 +0000");
  std::string id = hex_of(TRY(repository.put("commit", text)));
  TRY(write_file(repository.git_folder() / "refs/heads" / branch, id + "\n", Durability::cached));
  return id;
}

// A repository that borrows the store's objects, so that the store needs no refs and gets no packs. Gives the base's
// commit, if there is a base.
Result<std::string> prepare_transit(const Path& folder, const ObjectStore& objects,
                                    const std::optional<ObjectId>& base) {
  TRY(make_folders(folder / "refs"));
  TRY(write_file(folder / "HEAD", "ref: refs/heads/snapshot\n", Durability::cached));
  TRY(write_file(folder / "objects/info/alternates", (objects.git_folder() / "objects\n").string(),
                 Durability::cached));
  return base ? commit_tree_as(ObjectStore(folder), "base", *base, "") : "";
}

Result<Exit> run_in_transit(const Path& folder, Strings arguments, const Scope& scope,
                            std::size_t limit = unlimited_output) {
  const Environment plain = {{"GIT_DIR", folder}, {"GIT_CONFIG_GLOBAL", "/dev/null"}, {"GIT_CONFIG_NOSYSTEM", "1"}};
  return run_git(folder, {.arguments = std::move(arguments), .environment = plain, .output_limit = limit}, scope);
}

}  // namespace

Result<std::string> make_bundle(const ObjectStore& objects, const ObjectId& tree, const std::optional<ObjectId>& base,
                                const Scope& scope) {
  const TemporaryFolder transit = TRY(TemporaryFolder::make());
  const std::string parent = TRY(prepare_transit(transit.path(), objects, base));
  TRY(commit_tree_as(ObjectStore(transit.path()), "snapshot", tree, parent));
  const Strings arguments = {"bundle", "create", "-q", "-", base ? "base..snapshot" : "snapshot"};
  return TRY(run_in_transit(transit.path(), arguments, scope)).out;
}

Result<> take_in_bundle(const ObjectStore& objects, std::string_view bundle, const std::optional<ObjectId>& base,
                        std::size_t limit, const Scope& scope) {
  const TemporaryFolder transit = TRY(TemporaryFolder::make());
  TRY(prepare_transit(transit.path(), objects, base));
  TRY(write_file(transit.path() / "bundle", bundle, Durability::cached));
  TRY(run_in_transit(transit.path(), {"bundle", "unbundle", "bundle"}, scope));
  // The pack now stands alone, and its objects are the only ones to list.
  TRY(remove_tree(transit.path() / "objects/info/alternates"));
  const Strings list_all = {"cat-file", "--batch=%(objectsize) %(objecttype)", "--batch-all-objects", "--unordered",
                            "--buffer"};
  const std::string listing = TRY(run_in_transit(transit.path(), list_all, scope, limit)).out;
  if (listing.size() >= limit) return fail("it unpacks to more than {} MiB", limit >> 20U);
  std::vector<std::pair<std::string_view, std::string_view>> found;
  for (std::string_view rest = listing; !rest.empty();) {
    const std::string_view head = rest.substr(0, rest.find('\n'));
    const auto size = static_cast<std::size_t>(parse_integer(head.substr(0, head.find(' '))).value_or(0));
    if (head.size() + size + 2 > rest.size()) return fail("git listed only a part of a bundle");
    if (!head.ends_with("commit"))
      found.emplace_back(head.substr(head.find(' ') + 1), rest.substr(head.size() + 1, size));
    rest.remove_prefix(head.size() + size + 2);
  }
  return in_parallel(found.size(), [&](std::size_t at) -> Result<> {
    TRY(objects.put(found[at].first, found[at].second));
    return {};
  });
}

}  // namespace korun::workspace
