#include "util/process/detached.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "util/process/keeper.hpp"

namespace korun {
namespace {

// Without an `output` it shares this process's streams and session.
Result<pid_t> spawn_unkept(const Strings& argv, const Path& cwd, const Fd& output, const Scope& scope) {
  scope.announce({Effect::Kind::process, argv.front(), {{"argv", argv}, {"cwd", cwd.string()}}});
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  if (output) {
    posix_spawn_file_actions_adddup2(&files, output.get(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, output.get(), STDERR_FILENO);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  }
  posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
  posix_spawn_file_actions_addchdir_np(&files, cwd.c_str());
  // It must not inherit the signals that this process blocks or ignores.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  constexpr short resets = POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF;
  posix_spawnattr_setflags(&attributes, output ? resets | POSIX_SPAWN_SETSID : resets);
  const std::vector<char*> pointers = pointers_to(argv);
  pid_t child = 0;
  const int error = posix_spawnp(&child, pointers[0], &files, &attributes, pointers.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  errno = error;
  if (error != 0) return fail_errno("start", argv.front());
  return child;
}

}  // namespace

Result<pid_t> start_detached(const Strings& argv, const Path& cwd, const Path& log, const Scope& scope) {
  return spawn_unkept(argv, cwd, TRY(open_file(log, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW, 0600)), scope);
}

Result<int> run_on_terminal(const Strings& argv, const Scope& scope) {
  const pid_t child = TRY(spawn_unkept(argv, ".", Fd(), scope));
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace korun
