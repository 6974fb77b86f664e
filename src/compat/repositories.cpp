#include "compat/repositories.hpp"

#include <fnmatch.h>

#include <thread>

#include "util/core/words.hpp"
#include "util/os/file_identity.hpp"
#include "util/process/process.hpp"

namespace korun::compat {
namespace {

void find_repositories(const Path& folder, const Path& workspace, const std::string& glob, const std::stop_token& stop,
                       MultiRepoRun& all_runs) {
  if (path_exists(folder / ".git") && fnmatch(glob.c_str(), folder.lexically_relative(workspace).c_str(), 0) == 0)
    all_runs.repositories.push_back({folder});
  for (const auto& name : names_in(folder)) {
    if (stop.stop_requested() || name == ".git" || name == "node_modules" || name == ".venv") continue;
    if (is_folder(folder / name) && !is_link(folder / name))
      find_repositories(folder / name, workspace, glob, stop, all_runs);
  }
}

void run_in_repository(const Strings& argv, Duration timeout, MultiRepoRun::Outcome& outcome, const Context& context) {
  context.progress(outcome.folder.native());
  const auto exit = run_process({.argv = argv, .cwd = outcome.folder, .timeout = timeout}, context);
  outcome.succeeded = exit && exit->succeeded();
  outcome.output = exit ? exit->out : exit.error().message;
  if (exit && exit->timed_out) outcome.output += "\nstopped after " + format_duration(timeout);
}

}  // namespace

Result<MultiRepoRun> run_in_repositories(const project::Caller& caller, const MultiRepoRequest& request) {
  const Strings argv = TRY(split_words(request.command));
  if (argv.empty()) return fail(Fault::bad_input, "--command is empty");
  if (request.max_rounds < 1) return fail(Fault::bad_input, "--max-rounds must be at least 1");
  if (request.jobs < 1 || request.jobs > config::max_parallel_work)
    return fail(Fault::bad_input, "--jobs must be from 1 to {}", config::max_parallel_work);
  const Path workspace = real_path(request.workspace);
  if (!is_folder(workspace)) return fail(Fault::bad_input, "--workspace {} is not a folder", workspace.string());
  std::string glob = Path(trim(request.include)).lexically_normal();
  if (glob.ends_with('/')) glob.pop_back();
  if (glob != ".") TRY(Globs::check(glob));
  Path start = workspace;
  for (const auto part : split(glob, '/')) {
    if (part == "." || part.find_first_of("*?[\\") != std::string_view::npos) break;
    start /= part;
  }
  MultiRepoRun all_runs;
  find_repositories(start, workspace, glob, caller.stop, all_runs);

  // A workspace need not be a project, and gets a journal only if it is one.
  const auto project = TRY(project::Project::open(caller));
  if (project->store.initialised()) project->start_journal();
  const auto has_failure = [&] {
    return !std::ranges::all_of(all_runs.repositories, &MultiRepoRun::Outcome::succeeded);
  };
  for (; all_runs.rounds < request.max_rounds && has_failure() && !caller.stop.stop_requested(); ++all_runs.rounds) {
    std::atomic<std::size_t> next = 0;
    std::vector<std::jthread> workers(request.jobs);
    for (auto& worker : workers) {
      worker = std::jthread([&] {
        for (std::size_t each = next++; each < all_runs.repositories.size(); each = next++) {
          if (!all_runs.repositories[each].succeeded)
            run_in_repository(argv, request.timeout, all_runs.repositories[each], project->context);
        }
      });
    }
  }
  if (caller.stop.stop_requested()) return fail(Fault::cancelled, "stopped");
  return all_runs;
}

}  // namespace korun::compat
