#include "tickets/store/store_in_git.hpp"

#include "workspace/stash.hpp"

namespace korun::tickets {

bool has_git_folder(const Path& project) {
  return path_exists(project / ".git") || (project.has_relative_path() && has_git_folder(project.parent_path()));
}

Result<Tracking> tracking_of_store(const workspace::Repository& repository, const Scope& scope) {
  const Path& project = repository.project;
  if (!TRY(workspace::ask_git(project, {{"ls-files", "--", ".planfile/sprints"}}, scope)).empty())
    return Tracking::tracked;
  // It fails for a path behind a link, which git does not track either.
  const workspace::GitCall check{.arguments = {"check-ignore", ".planfile/sprints/current.yaml"},
                                 .highest_good_code = 128};
  return TRY(workspace::run_git(project, check, scope)).code == 1 ? Tracking::untracked : Tracking::ignored;
}

Result<bool> was_store_committed(const workspace::Repository& repository, const Scope& scope) {
  const workspace::GitCall log{{"rev-list", "-1", "--branches", "--remotes", "--", ".planfile/sprints"}};
  return !TRY(workspace::ask_git(repository.project, log, scope)).empty();
}

Result<bool> is_stored_by_git(const workspace::Repository& repository, const std::string& text, const Scope& scope) {
  const workspace::GitCall hash{.arguments = {"hash-object", "--stdin", "--path=.planfile/sprints/current.yaml"},
                                .input = text};
  const std::string id = TRY(workspace::ask_git(repository.project, hash, scope));
  return TRY(workspace::run_git(repository.root, {.arguments = {"cat-file", "-e", id}, .highest_good_code = 1}, scope))
      .succeeded();
}

Result<std::string> why_store_is_paused(const workspace::Repository& repository, const Scope& scope) {
  if (const auto operation = TRY(repository.operation()); !operation.empty())
    return fmt::format("a git {} is in progress", operation);
  const std::string sprints = repository.prefix + ".planfile/sprints/";
  const std::string config = repository.prefix + ".planfile/config.yaml";
  for (const auto& file : TRY(workspace::stashed_files(repository, scope))) {
    if (!file.path.starts_with(sprints) && file.path != config) continue;
    const workspace::GitCall status{{"--literal-pathspecs", "status", "--porcelain", "--ignored", "--", file.path}};
    const workspace::GitCall at_head{.arguments = {"rev-parse", "-q", "--verify", "HEAD:" + file.path},
                                     .highest_good_code = 1};
    const std::string committed = TRY(workspace::ask_git(repository.root, at_head, scope));
    // A stash that was applied and kept, or that the file has long moved on from, is not waiting to come back.
    const bool may_return =
        committed == file.before || (committed != file.after && now() - file.time < std::chrono::hours(12));
    if (may_return && TRY(workspace::ask_git(repository.root, status, scope)).empty()) return "they are in a git stash";
  }
  return "";
}

}  // namespace korun::tickets
