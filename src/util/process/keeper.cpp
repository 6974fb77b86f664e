#include "util/process/keeper.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>
#include <string_view>

// Everything here runs after a fork of a threaded process, so it must not allocate or take a lock.
namespace korun {
namespace {

constexpr int lifeline_fd = 4;
constexpr int grace_ms = 500;  // for git and the like to remove their lock files

[[noreturn]] void give_up(const char* what, int code) {
  for (const char* part : {"cannot start ", what, ": ", strerrordesc_np(errno), "\n"}) {
    if (write(STDERR_FILENO, part, strlen(part)) < 0) break;
  }
  _exit(code);
}

// Leaves only descriptors 0 to 4 open, so that the keeper holds none of its parent's locks or pipes.
void arrange_descriptors(const Launch& launch) {
  const auto [in, out, err, shared] = launch.descriptors;
  std::array<int, lifeline_fd + 1> sources = {in, out, err, shared, launch.lifeline};
  for (int& source : sources) source = fcntl(source, F_DUPFD, lifeline_fd + 1);
  for (int target = 0; target <= lifeline_fd; ++target) {
    if (dup2(sources[target], target) < 0) close(target);
  }
  closefrom(lifeline_fd + 1);
  fcntl(lifeline_fd, F_SETFD, FD_CLOEXEC);
}

[[noreturn]] void become_program(const Launch& launch) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  restore_signals();
  if (chdir(launch.cwd) != 0) give_up(launch.cwd, 126);
  execve(launch.program, launch.argv, launch.environment);
  give_up(launch.program, errno == ENOENT ? 127 : 126);
}

// False if there was none to kill.
bool kill_children() {
  std::array<char, 4096> list{};
  const int file = open("/proc/thread-self/children", O_RDONLY);
  const auto size = read(file, list.data(), list.size());
  close(file);
  bool any = false;
  pid_t child = 0;
  for (const char digit : std::string_view(list.data(), size > 0 ? size : 0)) {
    if (digit == ' ' && child > 0 && kill(child, SIGKILL) == 0) any = true;
    child = digit == ' ' ? 0 : (child * 10) + (digit - '0');
  }
  return any;
}

[[noreturn]] void keep(const Launch& launch) {
  setsid();
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  syscall(SYS_prctl, PR_SET_NAME, "keeper");  // a sanitizer's prctl takes a lock to note the name
  arrange_descriptors(launch);
  // Sharing memory until the exec spares a second copy of the page tables.
  alignas(16) std::array<char, 65536> stack;
  const auto start = [](void* given) -> int { become_program(*static_cast<const Launch*>(given)); };
  const pid_t program = clone(start, stack.end(), CLONE_VM | CLONE_VFORK | SIGCHLD, const_cast<Launch*>(&launch));
  if (program < 0) give_up(launch.program, 126);

  const int exited = static_cast<int>(syscall(SYS_pidfd_open, program, 0));
  if (exited < 0) give_up("a process watch (Linux 5.3 or later is needed)", 126);
  std::array<pollfd, 2> watched = {{{exited, POLLIN, 0}, {lifeline_fd, POLLIN, 0}}};
  TEMP_FAILURE_RETRY(poll(watched.data(), watched.size(), -1));
  if (watched[0].revents == 0) {
    kill(-program, SIGTERM);
    poll(watched.data(), 1, grace_ms);
  }
  kill(program, SIGKILL);
  kill(-program, SIGKILL);
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(program, &status, 0));
  // Each child that dies hands its own children to the keeper.
  while (kill_children()) {
    wait(nullptr);
    while (waitpid(-1, nullptr, WNOHANG) > 0) continue;
  }
  _exit(WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status));
}

}  // namespace

std::vector<char*> pointers_to(const Strings& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const auto& each : strings) pointers.push_back(const_cast<char*>(each.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

Strings assignments_of(const Environment& environment) {
  Strings assignments;
  for (const auto& [name, value] : environment) assignments.push_back(fmt::format("{}={}", name, value));
  return assignments;
}

void restore_signals() {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  signal(SIGPIPE, SIG_DFL);
}

pid_t start_keeper(const Launch& launch) {
#ifdef __SANITIZE_THREAD__
  const pid_t keeper = fork();  // the sanitizer frees its own locks only for this one
#else
  const pid_t keeper = _Fork();
#endif
  if (keeper == 0) keep(launch);
  return keeper;
}

}  // namespace korun
