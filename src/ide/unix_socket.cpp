#include "ide/unix_socket.hpp"

#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

namespace korun::ide {
namespace {

Result<sockaddr_un> socket_address(const Path& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  if (path.native().size() >= sizeof address.sun_path)
    return fail(Fault::bad_input, "the socket's path {} is too long; name a shorter one with --socket", path.string());
  path.native().copy(address.sun_path, sizeof address.sun_path);
  return address;
}

Fd new_stream_socket() { return Fd(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)); }

ino_t inode_at(const Path& path) {
  struct stat status{};
  return lstat(path.c_str(), &status) == 0 ? status.st_ino : 0;
}

}  // namespace

bool is_same_user(const Fd& connection) {
  ucred peer{};
  socklen_t size = sizeof peer;
  return getsockopt(connection.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == getuid();
}

Result<Fd> connect_to_socket(const Path& path) {
  const sockaddr_un address = TRY(socket_address(path));
  Fd connection = new_stream_socket();
  if (connect(connection.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    if (errno != ENOENT && errno != ECONNREFUSED && errno != ENOTDIR) return fail_errno("connect to", path);
    return fail(Fault::unavailable,
                "no autopilot daemon is running on {0}. Start one: korun autopilot --socket {1} daemon", path.string(),
                shell_quote(path.native()));
  }
  if (!is_same_user(connection)) return fail("{} is another user's; name your own with --socket", path.string());
  return connection;
}

bool is_listened_to(const Path& path) { return connect_to_socket(path).has_value(); }

SocketListener::SocketListener(Path path, FileLock lock, Fd socket)
    : path_(std::move(path)), lock_(std::move(lock)), socket_(std::move(socket)), inode_(inode_at(path_)) {}

Result<SocketListener> SocketListener::open(const Path& path) {
  const sockaddr_un address = TRY(socket_address(path));
  // The lock decides between two that start at once. koru's daemon takes none, so the socket is tried as well.
  auto lock = TRY(FileLock::try_acquire(path.native() + ".lock"));
  const auto other = connect_to_socket(path);
  if (!lock || other)
    return fail(Fault::conflict, "a daemon is running on {}. Stop it with `korun autopilot shutdown`.", path.string());
  if (other.error().fault != Fault::unavailable) return std::unexpected(other.error());
  if (struct stat status{}; lstat(path.c_str(), &status) == 0 && !S_ISSOCK(status.st_mode))
    return fail(Fault::bad_input, "{} is there already, and is no socket; name another with --socket", path.string());
  unlink(path.c_str());
  Fd listening = new_stream_socket();
  // The file takes this mode as it is made.
  if (fchmod(listening.get(), S_IRUSR | S_IWUSR) != 0 ||
      bind(listening.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      listen(listening.get(), SOMAXCONN) != 0)
    return fail_errno("listen on", path);
  return SocketListener(path, *std::move(lock), std::move(listening));
}

SocketListener::~SocketListener() {
  if (socket_ && inode_at(path_) == inode_) unlink(path_.c_str());
}

}  // namespace korun::ide
