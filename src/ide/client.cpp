#include "ide/client.hpp"

#include <poll.h>
#include <sys/socket.h>

#include "ide/frames.hpp"
#include "ide/unix_socket.hpp"
#include "util/core/deadline.hpp"

namespace korun::ide {

Result<Json> ask_daemon(const Path& socket, const Json& request, const std::stop_token& stop, Duration timeout) {
  const Fd connection = TRY(connect_to_socket(socket));
  const std::stop_callback wake(stop, [&] { shutdown(connection.get(), SHUT_RDWR); });
  const Time deadline = now() + timeout;
  std::string unsent = ide_frame(request, IdeFraming::line);
  std::string received;
  std::string piece(std::size_t{1} << 16U, '\0');
  while (now() < deadline) {
    pollfd waiting{connection.get(), static_cast<short>(unsent.empty() ? POLLIN : POLLIN | POLLOUT), 0};
    poll(&waiting, 1, milliseconds_until(deadline));
    if (stop.stop_requested()) return fail(Fault::cancelled, "stopped");
    const auto sent = unsent.empty() ? 0 : send(connection.get(), unsent.data(), unsent.size(), MSG_NOSIGNAL);
    if (sent > 0) unsent.erase(0, sent);
    const auto count = recv(connection.get(), piece.data(), piece.size(), 0);
    if (count < 0 && errno == EAGAIN) continue;
    if (count <= 0) return fail("the daemon on {} hung up without a reply", socket.string());
    if (Json reply = TRY(first_ide_reply(received.append(piece, 0, count))); !reply.is_null()) return reply;
  }
  return fail("the daemon on {} gave no reply in {}", socket.string(), format_duration(timeout));
}

Result<Json> daemon_status(const Path& socket, const std::stop_token& stop) {
  return ask_daemon(socket, {{"type", "status"}, {"id", "cli-status"}}, stop);
}

}  // namespace korun::ide
