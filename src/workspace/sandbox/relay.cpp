#include "workspace/sandbox/relay.hpp"

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>
#include <list>
#include <set>
#include <thread>

namespace korun::workspace {
namespace {

constexpr int handover_fd = 3;

// A message that carries one descriptor, and the port as its data.
struct Handover {
  int port = 0;
  iovec data{&port, sizeof port};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control{};
  msghdr message{.msg_iov = &data, .msg_iovlen = 1, .msg_control = control.data(), .msg_controllen = control.size()};
};

Fd loopback_socket(int port, int (*attach)(int, const sockaddr*, socklen_t)) {
  const sockaddr_in address{AF_INET, htons(static_cast<std::uint16_t>(port)), {htonl(INADDR_LOOPBACK)}};
  Fd socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
  return attach(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 ? std::move(socket)
                                                                                                : Fd();
}

void pump(int from, int to) {
  std::array<char, 65536> buffer;
  for (ssize_t count = 0; (count = read(from, buffer.data(), buffer.size())) > 0;) {
    if (send(to, buffer.data(), static_cast<std::size_t>(count), MSG_NOSIGNAL) != count) break;
  }
  shutdown(to, SHUT_WR);
}

class RelayedConnection {
 public:
  RelayedConnection(Fd inner, Fd outer) : inner_(std::move(inner)), outer_(std::move(outer)) {}
  RelayedConnection(const RelayedConnection&) = delete;
  ~RelayedConnection() {
    shutdown(inner_.get(), SHUT_RDWR);
    shutdown(outer_.get(), SHUT_RDWR);
  }
  bool finished() const { return finished_; }

 private:
  Fd inner_;
  Fd outer_;
  std::atomic<bool> finished_ = false;
  std::jthread thread_{[this] {
    {
      const std::jthread outward(pump, inner_.get(), outer_.get());
      pump(outer_.get(), inner_.get());
    }
    finished_ = true;
  }};
};

// Ends when the other end of `channel` closes.
void forward_connections(const Fd& channel) {
  std::vector<std::pair<Fd, int>> listeners;
  std::vector<pollfd> watched = {{channel.get(), POLLIN, 0}};
  std::list<RelayedConnection> connections;
  while (poll(watched.data(), watched.size(), -1) > 0) {
    connections.remove_if([](const auto& connection) { return connection.finished(); });
    for (std::size_t each = 1; each < watched.size(); ++each) {
      if (watched[each].revents == 0) continue;
      Fd inner(accept4(watched[each].fd, nullptr, nullptr, SOCK_CLOEXEC));
      Fd outer = loopback_socket(listeners[each - 1].second, connect);
      if (inner && outer) connections.emplace_back(std::move(inner), std::move(outer));
    }
    if (watched[0].revents == 0) continue;
    Handover handover;
    if (recvmsg(channel.get(), &handover.message, MSG_CMSG_CLOEXEC) <= 0 || handover.message.msg_controllen == 0)
      return;
    int listener = -1;
    std::memcpy(&listener, CMSG_DATA(CMSG_FIRSTHDR(&handover.message)), sizeof listener);
    listeners.emplace_back(Fd(listener), handover.port);
    watched.push_back({listener, POLLIN, 0});
  }
}

}  // namespace

Strings relay_arguments(const std::vector<int>& ports) {
  return {std::string(relay_flag), fmt::to_string(fmt::join(std::set(ports.begin(), ports.end()), ","))};
}

Result<Exit> run_with_relay(Command command, const Scope& scope) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) return fail_errno("relay", "ports");
  const Fd outer(ends[0]);
  const std::jthread forwarder([&] { forward_connections(outer); });
  const Fd inner(ends[1]);
  command.shared_fd = inner.get();
  return run_process(command, scope);
}

Error become_relayed_command(char** arguments) {
  if (arguments[0] == nullptr || arguments[1] == nullptr) return {Fault::bad_input, "this flag is for korun's own use"};
  for (const auto port : split(arguments[0], ',')) {
    Handover handover{static_cast<int>(parse_integer(port).value_or(0))};
    const Fd listener = loopback_socket(handover.port, bind);
    const int number = listener.get();
    cmsghdr* header = CMSG_FIRSTHDR(&handover.message);
    *header = {CMSG_LEN(sizeof number), SOL_SOCKET, SCM_RIGHTS};
    std::memcpy(CMSG_DATA(header), &number, sizeof number);
    if (!listener || listen(number, SOMAXCONN) != 0 || sendmsg(handover_fd, &handover.message, 0) < 0) {
      return fail_errno("relay port", port).error();
    }
  }
  close(handover_fd);
  execvp(arguments[1], arguments + 1);
  return fail_errno("start", arguments[1]).error();
}

}  // namespace korun::workspace
