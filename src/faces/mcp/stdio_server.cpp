#include "faces/mcp/stdio_server.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <climits>

#include "agent/rpc/message_stream.hpp"

namespace korun::mcp {
namespace {

// False on a stop. With no `events`, it waits for the other end to be closed.
bool await_descriptor(int descriptor, short events, const std::stop_token& stop) {
  std::array<pollfd, 2> watched = {{{descriptor, events, 0}}};
  if (poll(watched.data(), 1, 0) == 1) return true;
  const Fd stopped(eventfd(0, EFD_CLOEXEC));
  const std::stop_callback wake(stop, [&] { eventfd_write(stopped.get(), 1); });
  watched[1] = {stopped.get(), POLLIN, 0};
  while (poll(watched.data(), watched.size(), -1) <= 0) {
  }
  return watched[0].revents != 0;
}

}  // namespace

StdioServer::StdioServer(std::string cancellation, std::stop_token stop)
    : stop_(std::move(stop)),
      output_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)),
      peer_([this](const Json& message, Duration, const Scope&) { return write_message(message); },
            [this](const std::string& method, const Json& params) { return serve_(method, params); },
            std::move(cancellation)) {
  dup2(STDERR_FILENO, STDOUT_FILENO);
}

Result<> StdioServer::write_message(const Json& message) {
  const std::string line = dump_json(message) + "\n";
  const std::scoped_lock lock(writing_);
  // A pipe with any room takes this much without waiting, so a client that has stopped reading cannot defy a stop.
  for (std::size_t at = 0; at < line.size(); at += PIPE_BUF) {
    if (!await_descriptor(output_.get(), POLLOUT, stop_)) return fail(Fault::cancelled, "stopped");
    TRY(write_all(output_, "the output", std::string_view(line).substr(at, PIPE_BUF)));
  }
  return {};
}

void StdioServer::read_messages() {
  const auto refuse = [this](rpc::RpcCode code, std::string_view why) {
    peer_.reply({}, rpc::RpcReply::refusal(code, why));
  };
  const rpc::MessageStream fresh(
      rpc::MessageStream::Framing::lines, [this](const Json& message) { peer_.receive(message); },
      [&](const Result<Json>& other) {
        if (other) return refuse(rpc::RpcCode::not_a_request, "a message must be a JSON object");
        refuse(rpc::RpcCode::not_json, other.error().message);
      });
  rpc::MessageStream stream = fresh;
  std::string buffer(std::size_t{64} << 10U, '\0');
  while (!stop_.stop_requested() && await_descriptor(STDIN_FILENO, POLLIN, stop_)) {
    const ssize_t count = read(STDIN_FILENO, buffer.data(), buffer.size());
    if (count < 0 && (errno == EINTR || errno == EAGAIN)) continue;
    if (count <= 0) return stream.finish();
    for (std::string_view left(buffer.data(), count); !left.empty();) {
      const std::string_view piece = left.substr(0, std::min(left.find('\n'), left.size() - 1) + 1);
      left.remove_prefix(piece.size());
      // Once a line is too long, the stream drops the rest of it.
      if (stream.feed(piece) || !piece.ends_with('\n')) continue;
      refuse(rpc::RpcCode::not_a_request,
             fmt::format("a message can be up to {} MiB", rpc::largest_rpc_message >> 20U));
      stream = fresh;
    }
  }
}

Result<> StdioServer::run(rpc::RpcPeer::Serve serve, AtEnd at_end) {
  if (!output_) return fail("the standard output is closed");
  serve_ = std::move(serve);
  read_messages();
  peer_.close("the client has gone");
  if (at_end == AtEnd::stop_work) peer_.stop_work();
  const std::stop_callback when_stopped(stop_, [this] { peer_.stop_work(); });
  const std::jthread watcher([this](const std::stop_token& ended) {
    if (await_descriptor(output_.get(), 0, ended)) peer_.stop_work();
  });
  peer_.await_work();
  if (stop_.stop_requested()) return fail(Fault::cancelled, "stopped");
  return {};
}

}  // namespace korun::mcp
