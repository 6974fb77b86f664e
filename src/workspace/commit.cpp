#include "workspace/commit.hpp"

#include "workspace/merge.hpp"

namespace korun::workspace {
namespace {

// Changes one of git's indexes by a patch. Git's side of a file differs from the checkout's where attributes convert
// line ends or a filter such as LFS applies.
class IndexEditor {
 public:
  IndexEditor(const Site& site, Environment environment, const Scope& scope)
      : site_(site), environment_(std::move(environment)), scope_(scope) {
    environment_["GIT_LITERAL_PATHSPECS"] = "1";
  }

  Result<std::string> git(Strings arguments, std::string input = {}) const {
    return TRY(run_git(site_.repository.root, {std::move(arguments), std::move(input), environment_}, scope_)).out;
  }

  Result<> apply(const Patch& patch) const {
    std::string updates;
    for (const auto& change : patch) {
      for (Path folder = Path(change.path).parent_path(); !folder.empty(); folder = folder.parent_path()) {
        if (!path_exists(site_.repository.root / folder / ".git")) continue;
        return fail(Fault::conflict, "{} belongs to the repository in {}", change.path, folder.string());
      }
      updates += TRY(merged_entry(change)) + '\t' + change.path + '\0';
    }
    TRY(git({"update-index", "-z", "--index-info"}, updates));
    return {};
  }

 private:
  Result<std::optional<Blob>> fetch(FileMode mode, std::string_view id) const {
    const std::string bytes = TRY(git({"cat-file", "blob", std::string(trim(id))}));
    const ObjectId stored = TRY(site_.objects.put("blob", bytes));
    return Blob{mode, stored};
  }

  Result<std::optional<Blob>> as_git_stores(const std::string& path, const std::optional<Blob>& blob) const {
    if (!blob || blob->mode == FileMode::link) return blob;
    const std::string bytes = TRY(site_.objects.get(blob->id));
    return fetch(blob->mode, TRY(git({"hash-object", "-w", "--stdin", "--path", path}, bytes)));
  }

  // "MODE ID", as update-index takes it.
  Result<std::string> merged_entry(const Change& change) const {
    const std::string listed = TRY(git({"ls-files", "--stage", "-z", "--", change.path}));
    const auto words = split(listed, ' ');
    std::optional<Blob> current;
    if (listed.ends_with('\t' + change.path + '\0')) {
      current = TRY(fetch(static_cast<FileMode>(std::stoul(listed, nullptr, 8)), words[1]));
    }
    Change converted{change.path};
    converted.before = TRY(as_git_stores(change.path, change.before));
    converted.after = TRY(as_git_stores(change.path, change.after));
    // Git leaves alone the line ends of a file that was committed unconverted.
    const auto merged = merge_change(site_.objects, current == change.before ? change : converted, current, scope_);
    if (!merged && merged.error().fault == Fault::conflict) {
      return fail(Fault::conflict, "the change to {} builds on uncommitted work", change.path);
    }
    if (!merged) return std::unexpected(merged.error());
    const std::string bytes = *merged ? TRY(site_.objects.get((*merged)->id)) : "";
    const std::string id = TRY(git({"hash-object", "-w", "--stdin", "--no-filters"}, bytes));
    return fmt::format("{:o} {}", *merged ? std::to_underlying((*merged)->mode) : 0, trim(id));
  }

  const Site& site_;
  Environment environment_;
  const Scope& scope_;
};

Result<std::string> update_reference(const Repository& repository, const Strings& arguments, const Scope& scope) {
  GitCall call{{"-c", "core.hooksPath=/dev/null", "update-ref", "-m", "korun"}};
  append(call.arguments, arguments);
  return ask_git(repository.root, call, scope);
}

}  // namespace

Result<std::string> resolve_commit(const Repository& repository, const std::string& name, const Scope& scope) {
  return ask_git(repository.root, {.arguments = {"rev-parse", "-q", "--verify", name}, .highest_good_code = 1}, scope);
}

Result<PreparedCommit> prepare_commit(const Site& site, const Patch& patch, const std::string& message,
                                      const Scope& scope) {
  PreparedCommit commit;
  commit.parent = TRY(resolve_commit(site.repository, "HEAD", scope));
  const Path folder = site.state / "committing";
  TRY(remove_tree(folder));
  TRY(make_folders(folder));
  const IndexEditor index(site, {{"GIT_INDEX_FILE", folder / "index"}}, scope);
  TRY(index.git({"read-tree", commit.parent.empty() ? "--empty" : commit.parent}));
  TRY(index.apply(patch));
  Strings arguments = {"commit-tree", std::string(trim(TRY(index.git({"write-tree"}))))};
  if (!commit.parent.empty()) append(arguments, {"-p", commit.parent});
  // commit-tree does not read this setting itself.
  const bool signs = trim(TRY(index.git({"config", "--type=bool", "--default=false", "commit.gpgSign"}))) == "true";
  if (signs) arguments.emplace_back("-S");
  const auto id = index.git(arguments, message);
  if (!id && signs && id.error().fault != Fault::cancelled) {
    return fail("commit.gpgSign is set, but signing failed; make the key usable without a terminal ({})",
                replace_all(id.error().message, "\n", " "));
  }
  if (!id) return std::unexpected(id.error());
  commit.id = trim(*id);
  return commit;
}

Result<> publish_commit(const Site& site, const PreparedCommit& commit, const Patch& patch, const Scope& scope) {
  const std::string reference = commit.branch.empty() ? "HEAD" : "refs/heads/" + commit.branch;
  if (TRY(resolve_commit(site.repository, reference, scope)) != commit.id) {
    TRY(update_reference(site.repository, {reference, commit.id, commit.branch.empty() ? commit.parent : ""}, scope));
  }
  return commit.branch.empty() ? IndexEditor(site, {}, scope).apply(patch) : Result<>();
}

Result<> delete_branch(const Repository& repository, const PreparedCommit& commit, const Scope& scope) {
  const std::string reference = "refs/heads/" + commit.branch;
  const std::string tip = TRY(resolve_commit(repository, reference, scope));
  if (tip.empty()) return {};
  const std::string worktrees = TRY(run_git(repository.root, {{"worktree", "list", "--porcelain"}}, scope)).out;
  if (tip != commit.id || worktrees.contains(fmt::format("\nbranch {}\n", reference))) {
    return fail(Fault::conflict, "the branch {} has moved or is checked out; remove it yourself", commit.branch);
  }
  TRY(update_reference(repository, {"-d", reference, commit.id}, scope));
  return {};
}

}  // namespace korun::workspace
