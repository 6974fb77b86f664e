#include "workspace/git.hpp"

#include "util/os/file_identity.hpp"

namespace korun::workspace {

Result<Exit> run_git(const Path& folder, const GitCall& call, const Scope& scope) {
  Command command{.argv = {"git", "-c", "core.fsmonitor=false"},
                  .cwd = folder,
                  .input = call.input,
                  .streams = Command::Streams::separate,
                  .output_limit = call.output_limit};
  append(command.argv, call.arguments);
  for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR",
                           "GIT_LITERAL_PATHSPECS", "GIT_DIFF_OPTS"}) {
    command.environment.erase(name);
  }
  command.environment["GIT_OPTIONAL_LOCKS"] = "0";
  command.environment["LC_ALL"] = "C";
  for (const auto& [name, value] : call.environment) command.environment[name] = value;
  auto exit = run_process(command, scope);
  if (!exit && exit.error().fault == Fault::missing) {
    return fail("git is not installed, or not on PATH. Install it, for example with `sudo apt install git`.");
  }
  if (exit && (exit->timed_out || exit->code > call.highest_good_code)) {
    const auto is_verb = [](const std::string& word) { return !word.starts_with('-') && !word.contains('='); };
    return fail("git {} failed: {}", *std::ranges::find_if(call.arguments, is_verb),
                exit->timed_out ? "it timed out" : trim(exit->err));
  }
  return exit;
}

Result<std::string> ask_git(const Path& folder, const GitCall& call, const Scope& scope) {
  return std::string(trim(TRY(run_git(folder, call, scope)).out));
}

Result<std::string> Repository::operation() const {
  // With reftable, these two are references in the table and not files.
  const auto is_in_table = [&](const std::string& marker) -> Result<bool> {
    if ((marker != "CHERRY_PICK_HEAD" && marker != "REVERT_HEAD") || !path_exists(common_git_folder / "reftable"))
      return false;
    return TRY(run_git(root, {.arguments = {"show-ref", "--exists", marker}, .highest_good_code = 2}, {})).code == 0;
  };
  for (const auto& [marker, name] : {std::pair{"MERGE_HEAD", "merge"}, std::pair{"rebase-merge", "rebase"},
                                     std::pair{"rebase-apply", "rebase"}, std::pair{"CHERRY_PICK_HEAD", "cherry-pick"},
                                     std::pair{"REVERT_HEAD", "revert"}, std::pair{"BISECT_START", "bisect"}}) {
    if (path_exists(git_folder / marker) || TRY(is_in_table(marker))) return name;
  }
  return "";
}

Result<> Repository::require_at_rest() const {
  const std::string name = TRY(operation());
  if (name.empty()) return {};
  return fail("a git {0} is in progress. Finish it, or end it with `git {0} {1}`, and run korun again.", name,
              name == "bisect" ? "reset" : "--abort");
}

Result<std::string> Repository::branch(const Scope& scope) const {
  const std::string name = TRY(ask_git(root, {{"branch", "--show-current"}}, scope));
  return name.empty() ? "a detached HEAD" : name;
}

std::string Repository::index_version() const { return file_version(git_folder / "index"); }

std::string Repository::head_version() const {
  return file_version(git_folder / "logs/HEAD") + file_version(git_folder / "reftable/tables.list");
}

bool Repository::wait_for_git() const {
  for (const Stopwatch watch; path_exists(git_folder / "index.lock"); sleep_for(Duration(5), {})) {
    if (watch.elapsed() > std::chrono::seconds(3)) return false;
  }
  return true;
}

Result<Repository> find_repository(const Path& project) {
  const auto exit = run_git(
      project, {{"rev-parse", "--path-format=absolute", "--show-toplevel", "--git-dir", "--git-common-dir"}}, {});
  if (!exit && exit.error().message.contains("not a git repository")) {
    return fail(Fault::bad_input, "{} is not in a git repository. Run `git init` there; no commit is needed.",
                project.string());
  }
  if (!exit) return std::unexpected(exit.error());
  const auto lines = split(exit->out, '\n');
  if (lines.size() != 3) return fail("cannot read git's answer; korun needs git 2.38 or later, and a path on one line");
  Repository repository{real_path(lines[0]), project, "", real_path(lines[1]), real_path(lines[2])};
  if (project != repository.root) repository.prefix = project.lexically_relative(repository.root).string() + "/";
  if (is_inside(home_folder(), repository.root)) {
    return fail(Fault::bad_input, "the repository at {} holds your whole home folder. Run `git init` in the project.",
                repository.root.string());
  }
  return repository;
}

}  // namespace korun::workspace
