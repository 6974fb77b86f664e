#include "land/in_place.hpp"

#include "util/os/record.hpp"
#include "workspace/stamps.hpp"

namespace korun::land {
namespace {

constexpr int start_version = 1;

Path start_file(const Path& state, const std::string& id) {
  return state / "started" / (sha256_hex(id).substr(0, 16) + ".json");
}

Result<std::optional<Blob>> blob_at_head(const workspace::Site& site, const std::string& path, const Scope& scope) {
  const Path& root = site.repository.root;
  const std::string entry =
      TRY(workspace::ask_git(root, {{"--literal-pathspecs", "ls-tree", "HEAD", "--", path}}, scope));
  if (!entry.contains(" blob ")) return std::nullopt;
  const std::string bytes = TRY(workspace::run_git(root, {{"cat-file", "--filters", "HEAD:" + path}}, scope)).out;
  const ObjectId id = TRY(site.objects.put("blob", bytes));
  return Blob{static_cast<FileMode>(std::strtoul(entry.c_str(), nullptr, 8)), id};
}

Result<workspace::Tree> without_uncommitted(const RunEnv& run_env, const workspace::Tree& now, const Scope& scope) {
  const workspace::Site& site = run_env.env.site;
  const workspace::Repository& repository = site.repository;
  // Before the first commit, there is nothing to compare with.
  if (TRY(workspace::resolve_commit(repository, "HEAD", scope)).empty())
    return workspace::Tree::make(site.objects, {}, {});
  const workspace::GitCall status{
      {"status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules", "--", "."}};
  const std::string listed = TRY(workspace::run_git(repository.project, status, scope)).out;
  // Nobody can tell who changed these, so they are taken to be the user's.
  const Globs users_own(run_env.env.policy.forbidden_paths);
  std::map<std::string, std::optional<Blob>> committed;
  for (const auto line : split(listed, '\0')) {
    const std::string path(line.substr(3));
    if (workspace::is_own_file(repository, path) || users_own.match(workspace::in_project(repository, path))) continue;
    committed[path] = line.starts_with("??") ? std::nullopt : TRY(blob_at_head(site, path, scope));
  }
  Patch patch;
  for (const auto& [path, blob] : committed) patch.push_back({path, now.find(path), blob});
  return now.with(site.objects, patch);
}

}  // namespace

Result<> note_start(const RunEnv& run_env, const std::string& id, const Context& context) {
  const Path file = start_file(run_env.env.site.state, id);
  if (path_exists(file)) return {};
  const std::string tree = hex_of(TRY(run_env.checkout.snapshot(context)).tree.id());
  return write_record(file, start_version, {{"ticket", id}, {"tree", tree}}, Durability::cached);
}

bool has_start(const Path& state, const std::string& id) { return path_exists(start_file(state, id)); }

Result<> forget_start(const Path& state, const std::string& id) { return remove_tree(start_file(state, id)); }

Result<workspace::Tree> tree_at_start(const RunEnv& run_env, const std::string& id, const workspace::Tree& now,
                                      const Context& context) {
  const workspace::Site& site = run_env.env.site;
  const Json record = TRY(read_record(start_file(site.state, id), start_version));
  const auto started = workspace::Tree::load(site.objects, object_id_from_hex(text_at(record, "tree")));
  return started ? started : without_uncommitted(run_env, now, context);
}

}  // namespace korun::land
