#include "ops/changes/git_guard.hpp"

#include "config/state_folder.hpp"
#include "util/process/process.hpp"
#include "util/process/replace_process.hpp"
#include "workspace/git.hpp"

namespace korun::ops {
namespace {

const std::string guarded_variable = "KORUN_GUARDED_PROJECT";
constexpr std::string_view guard_folder_name = "git-guard";

// Tests make repositories of their own, which the policy is not about.
bool aims_at(const Path& project, const Strings& arguments, const Environment& environment) {
  const auto repository_of = [&](Strings argv, const Path& cwd) {
    argv.insert(argv.begin(), "git");
    append(argv, {"rev-parse", "--path-format=absolute", "--git-common-dir"});
    return run_process({.argv = argv, .cwd = cwd, .environment = environment}, {}).value_or(Exit()).out;
  };
  Strings options;
  for (std::size_t each = 0; each < arguments.size(); ++each) {
    const bool is_value =
        each > 0 && (options.back() == "-C" || options.back() == "-c" || options.back() == "--git-dir");
    if (!is_value && !arguments[each].starts_with('-')) break;
    options.push_back(arguments[each]);
  }
  return repository_of(options, ".") == repository_of({}, project);
}

}  // namespace

Result<Environment> guarded_environment(const project::Project& project) {
  const Path link = TRY(config::make_state_folder(project.folder)) / guard_folder_name / "git";
  const Path self = real_path("/proc/self/exe");
  if (real_path(link) != self) {
    TRY(make_folders(link.parent_path()));
    TRY(remove_tree(link));
    std::error_code lost_race;
    std::filesystem::create_symlink(self, link, lost_race);
    if (!path_exists(link)) return fail("cannot make {}: {}", link.string(), lost_race.message());
  }
  Environment environment = own_environment();
  environment["PATH"] = fmt::format("{}:{}", link.parent_path().string(), variable("PATH"));
  environment[guarded_variable] = project.folder;
  return environment;
}

Error become_guarded_git(const Strings& arguments) {
  Environment environment = own_environment();
  Strings folders;
  for (const auto folder : split(environment["PATH"], ':')) {
    if (Path(folder).filename() != guard_folder_name) folders.emplace_back(folder);
  }
  environment["PATH"] = join(folders, ":");
  const Path project = variable(guarded_variable);
  // The strictest policy is quick to ask, and permits nearly every call.
  if (!project.empty() && !config::Policy().check_git(arguments, ".")) {
    const auto allowed = config::load_policy(project).value_or(config::Policy()).check_git(arguments, ".");
    if (!allowed && aims_at(project, arguments, environment)) return allowed.error();
  }
  const auto git = find_program("git", environment["PATH"]);
  if (!git) return {Fault::missing, "git is not installed, or not on PATH"};
  Strings argv = {"git"};
  append(argv, arguments);
  return replace_process(*git, argv, environment, ".");
}

}  // namespace korun::ops
