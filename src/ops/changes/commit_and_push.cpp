#include "ops/changes/commit_and_push.hpp"

#include "util/core/words.hpp"
#include "util/os/switch_variable.hpp"
#include "workspace/project_files.hpp"

namespace korun::ops {
namespace {

constexpr int any_exit_code = 255;

struct ChangedPaths {
  Strings allowed;
  Strings forbidden;
};

class GitCheckout {
 public:
  static Result<GitCheckout> open(const project::Caller& caller) {
    auto project = TRY(project::Project::open(caller));
    workspace::Repository repository = TRY(workspace::find_repository(project->folder));
    return GitCheckout{std::move(project), std::move(repository), caller.folder};
  }

  Result<> allow(const Strings& arguments) const {
    TRY(project->policy.check_command("git " + quote_words(arguments), project->folder));
    return project->require_trust();
  }

  void begin() const {
    if (project->store.initialised()) project->start_journal();
  }

  // `arguments` must make git list paths from the repository's root, each ended by a zero byte.
  Result<ChangedPaths> list(Strings arguments) const {
    const Globs forbidden(project->policy.forbidden_paths);
    const Exit exit = TRY(workspace::run_git(folder, {std::move(arguments)}, {project->context.stop}));
    ChangedPaths paths;
    for (const auto path : split(exit.out, '\0')) {
      Strings& list = forbidden.match(workspace::in_project(repository, path)) ? paths.forbidden : paths.allowed;
      if (list.empty() || list.back() != path) list.emplace_back(path);
    }
    return paths;
  }

  Result<ChangedPaths> staged() const {
    return list({"diff", "--cached", "--name-only", "--no-renames", "--no-relative", "-z"});
  }

  Result<ChangedPaths> unstaged(const Strings& pathspecs) const {
    Strings arguments = {"ls-files", "-z", "--full-name", "--modified", "--others", "--exclude-standard", "--"};
    append(arguments, pathspecs);
    return list(arguments);
  }

  Result<Strings> push_arguments(const PushRequest& request) const {
    const std::string branch =
        request.branch.empty() ? TRY(workspace::ask_git(folder, {{"branch", "--show-current"}}, {})) : request.branch;
    if (branch.empty()) return fail(Fault::bad_input, "no branch is checked out; name the one to push");
    if (branch.find_first_of("+-:") == 0 || request.remote.starts_with('-'))
      return fail(Fault::bad_input, "name a remote and a branch; korun neither forces a push nor deletes a branch");
    Strings arguments = {"push"};
    if (request.dry_run) arguments.emplace_back("--dry-run");
    if (request.set_upstream) arguments.emplace_back("--set-upstream");
    append(arguments, {request.remote, branch});
    TRY(allow(arguments));
    return arguments;
  }

  Result<Exit> git(const Strings& arguments, const std::string& input = {}) const {
    Exit exit = TRY(workspace::run_git(repository.root, {arguments, input, {}, any_exit_code}, project->context));
    exit.out += exit.err;
    return exit;
  }

  std::unique_ptr<project::Project> project;
  workspace::Repository repository;
  Path folder;
};

Result<> refuse_forbidden(const ChangedPaths& paths, std::string_view remedy) {
  if (paths.forbidden.empty()) return {};
  return fail(Fault::bad_input, "the policy forbids committing {}. {}", shorten(join(paths.forbidden, ", "), 300),
              remedy);
}

Result<Strings> paths_to_stage(const GitCheckout& checkout, const CommitRequest& request) {
  Strings paths;
  for (const auto& path : request.paths) {
    const ChangedPaths named = TRY(checkout.unstaged({path}));
    if (named.allowed.empty()) TRY(refuse_forbidden(named, "Commit it with git itself."));
    if (named.allowed.empty() && !path_exists(checkout.folder / path))
      return fail(Fault::bad_input, "--add {} matches no file", path);
  }
  if (!request.all && request.paths.empty()) return paths;
  ChangedPaths changed = TRY(checkout.unstaged(request.all ? Strings{":/"} : request.paths));
  if (!changed.forbidden.empty()) {
    const std::string names = shorten(join(changed.forbidden, ", "), 300);
    checkout.project->context.notice("left out, as the policy forbids them: " + names);
  }
  return std::move(changed.allowed);
}

}  // namespace

Result<Exit> commit_changes(const project::Caller& caller, const CommitRequest& request) {
  const GitCheckout checkout = TRY(GitCheckout::open(caller));
  Strings arguments = {"commit", "--file=-"};
  if (request.allow_empty) arguments.emplace_back("--allow-empty");
  if (request.no_verify) arguments.emplace_back("--no-verify");
  if (switch_variable("KORU_AGENT_COAUTHOR", true)) arguments.emplace_back("--trailer=Assisted-by: korun");
  if (trim(request.message).empty()) return fail(Fault::bad_input, "the message is empty");
  if (!request.dry_run) TRY(checkout.allow(arguments));
  const Strings push = request.push && !request.dry_run ? TRY(checkout.push_arguments(*request.push)) : Strings();
  const ChangedPaths staged = TRY(checkout.staged());
  TRY(refuse_forbidden(staged, "Unstage it, or commit with git itself."));
  const Strings paths = TRY(paths_to_stage(checkout, request));
  if (request.dry_run) {
    std::set<std::string> all(paths.begin(), paths.end());
    all.insert(staged.allowed.begin(), staged.allowed.end());
    if (all.empty()) return Exit{.code = request.allow_empty ? 0 : 1, .out = "There is no change to commit.\n"};
    return Exit{.out = "Would commit:\n  " + join({all.begin(), all.end()}, "\n  ") + "\n"};
  }
  checkout.begin();
  if (!paths.empty()) {
    Exit added =
        TRY(checkout.git({"--literal-pathspecs", "add", "--all", "--pathspec-from-file=-", "--pathspec-file-nul"},
                         join(paths, std::string_view("\0", 1))));
    if (!added.succeeded()) return added;
  }
  Exit committed = TRY(checkout.git(arguments, request.message + "\n"));
  if (!committed.succeeded() || push.empty()) return committed;
  Exit pushed = TRY(checkout.git(push));
  pushed.out.insert(0, committed.out);
  return pushed;
}

Result<Exit> push_changes(const project::Caller& caller, const PushRequest& request) {
  const GitCheckout checkout = TRY(GitCheckout::open(caller));
  const Strings arguments = TRY(checkout.push_arguments(request));
  if (!request.dry_run) checkout.begin();
  return checkout.git(arguments);
}

Result<Exit> run_tagi(const project::Caller& caller, const TagiRequest& request) {
  const std::map<std::string, std::vector<Strings>> commands = {
      {"status", {{"tagi", "list-groups", "."}}},
      {"analyze", {{"tagi", "scan", ".", "--grouped"}}},
      {"auto", {{"tagi", "auto", ".", "--no-push"}}},
      {"safe", {{"tagi", "send", "docs"}, {"tagi", "send", "tests"}}},
      {"deploy", {{"tagi", "send", "--auto-order"}}}};
  if (!find_program("tagi", variable("PATH")))
    return fail("tagi is not installed. Install it with `pip install tagi`.");
  const GitCheckout checkout = TRY(GitCheckout::open(caller));
  const bool commits = request.verb != "status" && request.verb != "analyze";
  // tagi's own push passes over a remote whose host it does not know, and still succeeds.
  const Strings push = request.verb == "deploy" && !request.dry_run ? TRY(checkout.push_arguments({})) : Strings();
  if (commits && !request.dry_run) {
    TRY(checkout.allow({"commit"}));
    for (const auto& changed : {checkout.staged(), checkout.unstaged({":/"})})
      TRY(refuse_forbidden(TRY(changed), "tagi cannot leave files out, so commit those with git first."));
    const char* question = request.verb == "deploy" ? "Commit and push all changes?" : "Commit all changes?";
    if (request.verb != "safe" && !request.confirmed && !(caller.confirm && caller.confirm(question)))
      return fail("nothing was committed. --yes agrees without a question.");
    checkout.begin();
  }
  Exit all;
  for (Strings argv : commands.at(request.verb)) {
    if (commits && request.dry_run) argv.emplace_back("--dry-run");
    // To tagi, a template is the message, with placeholders in braces.
    if (!request.message.empty())
      argv.push_back("--template=" + replace_all(replace_all(request.message, "{", "{{"), "}", "}}"));
    const Exit exit = TRY(run_process({.argv = argv, .cwd = checkout.repository.root}, checkout.project->context));
    all.out += exit.out;
    all.code = exit.code;
    if (!exit.succeeded()) return all;
  }
  if (push.empty()) return all;
  Exit pushed = TRY(checkout.git(push));
  pushed.out.insert(0, all.out);
  return pushed;
}

}  // namespace korun::ops
