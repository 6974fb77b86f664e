#include <poll.h>
#include <sys/socket.h>

#include <future>
#include <thread>

#include "agent/rpc/message_stream.hpp"
#include "agent/rpc/transport.hpp"

namespace korun::rpc {
namespace {

constexpr Duration time_to_exit = std::chrono::milliseconds(200);

class ProgramTransport : public RpcTransport {
 public:
  ProgramTransport(RunProgram program, RpcPeer& peer, Scope scope, Fd ours, Fd theirs)
      : program_(std::move(program)),
        peer_(peer),
        scope_(std::move(scope)),
        ours_(std::move(ours)),
        theirs_(std::move(theirs)) {}

  // The end of its input asks it to exit; after that the runner ends it and all that it started.
  ~ProgramTransport() override {
    shutdown(ours_.get(), SHUT_WR);
    if (runner_.joinable()) exited_.get_future().wait_for(time_to_exit);
  }

  void start() override {
    runner_ = std::jthread([this](const std::stop_token& stop) { run(stop); });
  }

  Result<> send(const Json& message, Duration timeout, const Scope& scope) override {
    const std::string line = dump_json(message) + "\n";
    const std::scoped_lock lock(writing_);
    const Stopwatch watch;
    for (std::string_view left = line; !left.empty();) {
      const auto sent = ::send(ours_.get(), left.data(), left.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
      if (sent > 0) {
        left.remove_prefix(sent);
      } else if (peer_.closed() || scope.stop.stop_requested() || watch.elapsed() > timeout) {
        // Nothing can follow half a message.
        peer_.close("it does not read its input");
        break;
      } else {
        pollfd room{ours_.get(), POLLOUT, 0};
        poll(&room, 1, 20);
      }
    }
    return {};
  }

 private:
  void run(const std::stop_token& stop) {
    MessageStream stream(MessageStream::Framing::lines, [this](const Json& message) { peer_.receive(message); });
    const auto take = [&](std::string_view bytes) {
      if (const auto fed = stream.feed(bytes); !fed) peer_.close(fed.error().message);
    };
    const auto exit = program_(theirs_.get(), take, {stop, scope_.observer});
    stream.finish();
    const std::string said = exit ? head_and_tail(trim(printable(exit->err)), 600) : "";
    peer_.close(exit ? fmt::format("it exited with the code {}{}{}", exit->code, said.empty() ? "" : ": ", said)
                     : exit.error().message);
    exited_.set_value();
  }

  RunProgram program_;
  RpcPeer& peer_;
  Scope scope_;
  Fd ours_;
  Fd theirs_;
  std::mutex writing_;
  std::promise<void> exited_;
  std::jthread runner_;  // last, so that it ends before the rest is gone
};

}  // namespace

Result<std::unique_ptr<RpcTransport>> program_transport(RunProgram run, RpcPeer& peer, const Scope& scope) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return fail_errno("make", "a socket pair");
  return std::make_unique<ProgramTransport>(std::move(run), peer, scope, Fd(ends[0]), Fd(ends[1]));
}

Result<std::unique_ptr<RpcTransport>> program_transport(Command command, RpcPeer& peer, const Scope& scope) {
  command.streams = Command::Streams::separate;
  command.output_limit = 4096;
  command.timeout = Duration::max();
  const auto run = [command = std::move(command)](int input, const auto& on_output, const Scope& own) mutable {
    command.input_fd = input;
    command.on_output = on_output;
    return run_process(command, own);
  };
  return program_transport(RunProgram(run), peer, scope);
}

}  // namespace korun::rpc
