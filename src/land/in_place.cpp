#include "land/in_place.hpp"

#include "util/os/record.hpp"
#include "workspace/commit_tree.hpp"
#include "workspace/stamps.hpp"

namespace korun::land {
namespace {

constexpr int start_version = 1;

Path start_file(const Path& state, const std::string& id) {
  return state / "started" / (sha256_hex(id).substr(0, 16) + ".json");
}

Result<workspace::Tree> without_uncommitted(const RunEnv& run_env, const workspace::Tree& now, const Scope& scope) {
  const workspace::Site& site = run_env.env.site;
  const workspace::Repository& repository = site.repository;
  // Nobody can tell who changed these, so they are taken to be the user's.
  const Globs users_own(run_env.env.policy.forbidden_paths);
  const auto stays = [&](std::string_view path) {
    return !path.starts_with(repository.prefix) || users_own.match(workspace::in_project(repository, path));
  };
  return workspace::tree_at_commit(site, TRY(workspace::resolve_commit(repository, "HEAD", scope)), now, stays, scope);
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
