#include "util/process/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "util/process/keeper.hpp"
#include "util/secrets/secrets.hpp"

namespace korun {
namespace {

constexpr Duration limit_check_interval{100};

struct Pipe {
  Fd reader;
  Fd writer;
};

Result<Pipe> make_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return fail_errno("make", "a pipe");
  return Pipe{Fd(ends[0]), Fd(ends[1])};
}

// Reads a pipe in bounded memory, keeping the start and the end.
class Capture {
 public:
  Capture(Fd source, std::size_t limit, std::function<void(std::string_view)> listener)
      : source_(std::move(source)), half_(limit / 2), listener_(std::move(listener)) {
    fcntl(source_.get(), F_SETFL, O_NONBLOCK);
  }

  int descriptor() const { return source_.get(); }

  // False when nothing more is waiting.
  bool read_some() {
    std::array<char, 65536> buffer;
    const auto count = read(source_.get(), buffer.data(), buffer.size());
    if (count == 0) source_ = Fd();
    if (count <= 0) return false;
    std::string_view piece(buffer.data(), static_cast<std::size_t>(count));
    if (listener_) listener_(piece);
    const auto for_head = std::min(piece.size(), half_ - head_.size());
    head_ += piece.substr(0, for_head);
    tail_ += piece.substr(for_head);
    if (tail_.size() / 2 > half_) drop_middle();
    return true;
  }

  std::string finish() {
    for (int pieces = 0; pieces < 64 && read_some(); ++pieces) continue;
    drop_middle();
    if (dropped_ > 0) head_ += fmt::format("\n[{} bytes left out]\n", dropped_);
    return std::move(head_) + tail_;
  }

 private:
  void drop_middle() {
    const auto excess = tail_.size() - std::min(tail_.size(), half_);
    tail_.erase(0, excess);
    dropped_ += excess;
  }

  Fd source_;
  std::size_t half_;
  std::function<void(std::string_view)> listener_;
  std::string head_;
  std::string tail_;
  std::size_t dropped_ = 0;
};

// Says also what else the command depends on: the names of the variables set for it, and what is not told at all.
Effect effect_of_command(const Command& command) {
  Json args = {{"argv", Json::array()}, {"cwd", command.cwd.string()}};
  for (const auto& word : command.argv) args["argv"].push_back(without_credentials(word));
  const Environment& own = own_environment();
  if (std::ranges::all_of(own, [&](const auto& each) { return command.environment.contains(each.first); })) {
    for (const auto& [name, value] : command.environment) {
      if (const auto usual = own.find(name); usual == own.end() || usual->second != value)
        args["variables"].push_back(name);
    }
  } else {
    args["unrecorded"].push_back("environment");
  }
  if (!command.input.empty() || command.input_fd >= 0 || command.shared_fd >= 0) args["unrecorded"].push_back("input");
  return {Effect::Kind::process, command.argv.at(0), std::move(args)};
}

Result<pid_t> launch(const Command& command, const Fd& out, const Fd& err, const Fd& lifeline) {
  const auto search_path = command.environment.find("PATH");
  const auto program = find_program(command.argv.at(0),
                                    search_path == command.environment.end() ? "/usr/bin:/bin" : search_path->second);
  if (!program) return fail(Fault::missing, "{} is not installed, or not on PATH", command.argv[0]);
  const Fd input(memfd_create("input", MFD_CLOEXEC));
  TRY(write_all(input, "a program's input", command.input));
  lseek(input.get(), 0, SEEK_SET);
  const int errors = command.streams == Command::Streams::merged ? out.get() : err.get();
  const pid_t keeper =
      start_keeper({program->c_str(),
                    pointers_to(command.argv).data(),
                    pointers_to(assignments_of(command.environment)).data(),
                    command.cwd.c_str(),
                    {command.input_fd >= 0 ? command.input_fd : input.get(), out.get(), errors, command.shared_fd},
                    lifeline.get()});
  if (keeper < 0) return fail_errno("start", *program);
  return keeper;
}

}  // namespace

Result<Exit> run_process(const Command& command, const Scope& scope) {
  if (scope.stop.stop_requested()) return fail(Fault::cancelled, "stopped");
  if (scope.observer) scope.announce(effect_of_command(command));
  const Stopwatch watch;
  Pipe out_pipe = TRY(make_pipe());
  Pipe err_pipe = TRY(make_pipe());
  Pipe lifeline = TRY(make_pipe());
  const pid_t keeper = TRY(launch(command, out_pipe.writer, err_pipe.writer, lifeline.reader));
  out_pipe.writer = Fd();
  err_pipe.writer = Fd();
  Capture out(std::move(out_pipe.reader), command.output_limit, command.on_output);
  Capture err(std::move(err_pipe.reader), command.output_limit, {});

  const Fd exited(static_cast<int>(syscall(SYS_pidfd_open, keeper, 0)));
  const Fd stopped(eventfd(0, EFD_CLOEXEC));
  const std::stop_callback wake(scope.stop, [&] { eventfd_write(stopped.get(), 1); });
  Exit exit;
  Duration next_check = command.check_limits ? limit_check_interval : Duration::max();
  while (exited && !scope.stop.stop_requested()) {
    if (watch.elapsed() >= next_check) {
      exit.over_limit = command.check_limits(keeper);
      next_check = watch.elapsed() + limit_check_interval;
    }
    exit.timed_out = watch.elapsed() >= command.timeout;
    if (exit.timed_out || !exit.over_limit.empty()) break;
    const auto left = std::clamp<Duration>(std::min(command.timeout, next_check) - watch.elapsed(), Duration::zero(),
                                           std::chrono::hours(1));
    std::array<pollfd, 4> watched = {{{exited.get(), POLLIN, 0},
                                      {out.descriptor(), POLLIN, 0},
                                      {err.descriptor(), POLLIN, 0},
                                      {stopped.get(), POLLIN, 0}}};
    poll(watched.data(), watched.size(), static_cast<int>(left.count()));
    if (watched[0].revents != 0) break;
    if (watched[1].revents != 0) out.read_some();
    if (watched[2].revents != 0) err.read_some();
  }
  lifeline.writer = Fd();
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(keeper, &status, 0));
  if (scope.stop.stop_requested()) return fail(Fault::cancelled, "stopped");
  exit.code = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  if (command.check_limits && exit.over_limit.empty()) exit.over_limit = command.check_limits(0);
  if (!exit.over_limit.empty()) exit.code = 128 + SIGKILL;
  exit.out = out.finish();
  exit.err = err.finish();
  exit.took = watch.elapsed();
  return exit;
}

}  // namespace korun
