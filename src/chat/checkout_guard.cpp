#include "chat/checkout_guard.hpp"

#include "run/lanes/slot_tools.hpp"
#include "util/os/walk.hpp"

namespace korun::chat {
namespace {

constexpr std::size_t most_guards = 2000;  // bubblewrap takes 9,000 arguments

Globs build_output_in(const workspace::Needs& needs) {
  Strings globs = {".git"};
  for (const auto* more : {&needs.rebuilt, &needs.litter, &needs.generated, &needs.dependency_folders})
    append(globs, *more);
  return Globs(globs);
}

// Logs and the like.
bool is_written_by_programs(std::string_view path) {
  static const Globs written = [] {
    Strings globs;
    for (const auto& toolchain : lang::all_toolchains()) append(globs, toolchain.written);
    return Globs(globs);
  }();
  return written.match(path);
}

// Empty for a link, which a mount would follow, and for what is gone.
std::optional<Path> mount_point(const workspace::Repository& repository, const std::string& name) {
  const Path path = repository.root / name.substr(0, name.find_last_not_of('/') + 1);
  return path_exists(path) && real_path(path) == path ? std::optional(path) : std::nullopt;
}

// A key may lie deep in an ignored folder, which a snapshot does not enter.
Strings all_paths_in(const workspace::Site& site, const workspace::Snapshot& snapshot) {
  const workspace::Repository& repository = site.repository;
  Strings paths = lanes::paths_in(snapshot.tree);
  append(paths, snapshot.left_out);
  for (const auto& name : names_in(repository.project)) {
    const std::string path = repository.prefix + name;
    if (workspace::is_own_file(repository, path))
      paths.push_back(path + (is_folder(repository.root / path) ? "/" : ""));
  }
  paths.push_back(repository.prefix + ".kodrun/kodrun.yaml");
  const Globs build_output = build_output_in(site.needs);
  for (const auto& folder : snapshot.left_out) {
    if (!folder.ends_with('/') || build_output.match(folder) || path_exists(repository.root / folder / "pyvenv.cfg"))
      continue;
    const auto walked =
        walk(repository.root / folder, [&](const std::string& path) { return !build_output.match(path); });
    for (const auto& file : walked.value_or(Walked()).files) paths.push_back(folder + file.path);
  }
  std::erase_if(paths, [](const auto& path) { return path == ".git/" || path == ".git"; });
  std::ranges::sort(paths);
  return paths;
}

Result<> guard_git(const workspace::Repository& repository, const config::Policy& policy,
                   project::CommandEnv& command_env, const Scope& scope) {
  const auto mount = [&](workspace::Mount::Kind kind, const Path& path) {
    command_env.mounts.push_back({kind, path, path});
  };
  const bool writes =
      policy.allow_commit || policy.allow_branch_create || policy.allow_branch_switch || policy.allow_tag;
  const Path& common = repository.common_git_folder;
  mount(workspace::Mount::Kind::read_only, repository.root / ".git");
  mount(writes ? workspace::Mount::Kind::writable : workspace::Mount::Kind::read_only, common);
  if (!writes) return {};
  // These say what git runs, later and outside the sandbox.
  TRY(make_folders(common / "hooks"));
  for (const char* name : {"hooks", "config", "config.worktree", "modules"})
    mount(workspace::Mount::Kind::read_only, common / name);
  if (!policy.allow_tag) mount(workspace::Mount::Kind::read_only, common / "refs/tags");
  if (!policy.allow_branch_switch) mount(workspace::Mount::Kind::read_only, repository.git_folder / "HEAD");
  // The user's own settings are hidden with their home folder.
  for (const auto& [key, suffix] : {std::pair("user.name", "NAME"), std::pair("user.email", "EMAIL")}) {
    const std::string value =
        TRY(workspace::ask_git(repository.root, {.arguments = {"config", key}, .highest_good_code = 1}, scope));
    for (const char* role : {"AUTHOR", "COMMITTER"}) {
      if (!value.empty()) command_env.environment[fmt::format("GIT_{}_{}", role, suffix)] = value;
    }
  }
  return {};
}

}  // namespace

Strings read_only_ignored_paths(const workspace::Site& site, const workspace::Snapshot& snapshot,
                                const Strings& writable) {
  const Globs build_output = build_output_in(site.needs);
  const Globs offered(writable);
  const Path& root = site.repository.root;
  Strings paths = snapshot.left_out;
  std::erase_if(paths, [&](const std::string& path) {
    return build_output.match(path) || is_written_by_programs(path) ||
           offered.match(workspace::in_project(site.repository, path)) || path_exists(root / path / "pyvenv.cfg") ||
           (path.ends_with('/') && names_in(root / path).empty());
  });
  return paths;
}

std::vector<workspace::Mount> guard_uncopied(const workspace::Repository& repository, const Strings& uncopied,
                                             const Strings& writable) {
  const Globs offered(writable);
  std::vector<workspace::Mount> mounts;
  for (const auto& name : uncopied) {
    const auto path = mount_point(repository, name);
    if (path && !offered.match(workspace::in_project(repository, name)))
      mounts.push_back({name.ends_with('/') ? workspace::Mount::Kind::copy_on_write : workspace::Mount::Kind::read_only,
                        *path, *path});
  }
  return mounts;
}

Result<CheckoutGuard> guard_checkout(const verify::ProjectEnv& env, const workspace::Stage& stage,
                                     const workspace::Snapshot& snapshot, const config::PathRules& rules,
                                     const Strings& ignored, const Scope& scope) {
  const workspace::Site& site = env.site;
  CheckoutGuard guard{project::plain_command_env(env.checks), snapshot.secrets};
  guard.command_env.environment["KORUN_REPORT"] = "{exchange}/report";
  auto& mounts = guard.command_env.mounts;
  const auto keep = [&](const std::string& name) {
    if (const auto path = mount_point(site.repository, name))
      mounts.push_back({workspace::Mount::Kind::read_only, *path, *path});
  };
  for (const auto& name : ignored) keep(name);
  // Those of submodules and nested repositories.
  for (const auto& name : snapshot.left_out) {
    if (name.ends_with("/.git/") || name.ends_with("/.git")) keep(name);
  }
  TRY(guard_git(site.repository, env.policy, guard.command_env, scope));
  append(mounts, lanes::guard_mounts(stage, all_paths_in(site, snapshot), rules));
  if (mounts.size() > most_guards && env.sandbox.enabled()) {
    return fail(Fault::bad_input,
                "{} ignored or forbidden paths need guarding, and the limit is {}. Name those that the agent may "
                "overwrite, such as {}, in work.writable.",
                mounts.size(), most_guards, mounts[mounts.size() / 2].source.filename().string());
  }
  return guard;
}

}  // namespace korun::chat
