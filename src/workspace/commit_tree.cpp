#include "workspace/commit_tree.hpp"

namespace korun::workspace {
namespace {

// As git would write it to the checkout.
Result<std::optional<Blob>> blob_in_commit(const Site& site, const std::string& commit, const std::string& path,
                                           const Scope& scope) {
  const Path& root = site.repository.root;
  const std::string entry = TRY(ask_git(root, {{"--literal-pathspecs", "ls-tree", commit, "--", path}}, scope));
  if (!entry.substr(0, entry.find('\t')).contains(" blob ")) return std::nullopt;
  const std::string bytes = TRY(run_git(root, {{"cat-file", "--filters", commit + ":" + path}}, scope)).out;
  const ObjectId id = TRY(site.objects.put("blob", bytes));
  return Blob{static_cast<FileMode>(std::strtoul(entry.c_str(), nullptr, 8)), id};
}

}  // namespace

Result<Strings> paths_between(const Repository& repository, const std::string& from, const std::string& to,
                              const Scope& scope) {
  const GitCall call{{"diff-tree", "-r", "-z", "--name-only", "--no-renames", from, to}};
  const std::string listed = TRY(run_git(repository.root, call, scope)).out;
  const auto paths = split(listed, '\0');
  return Strings(paths.begin(), paths.end());
}

Result<Tree> tree_at_commit(const Site& site, const std::string& commit, const Tree& now,
                            const std::function<bool(std::string_view)>& stays, const Scope& scope) {
  const Repository& repository = site.repository;
  if (commit.empty()) return Tree::make(site.objects, {}, {});
  const Strings committed = TRY(paths_between(repository, commit, "HEAD", scope));
  std::set<std::string> paths(committed.begin(), committed.end());
  const GitCall status{{"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules"}};
  const std::string uncommitted = TRY(run_git(repository.root, status, scope)).out;
  for (const auto line : split(uncommitted, '\0')) paths.emplace(line.substr(3));
  Patch patch;
  for (const auto& path : paths) {
    if (is_own_file(repository, path) || stays(path)) continue;
    const auto blob = TRY(blob_in_commit(site, commit, path, scope));
    patch.push_back({path, now.find(path), blob});
  }
  return now.with(site.objects, patch);
}

}  // namespace korun::workspace
