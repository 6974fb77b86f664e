#pragma once

#include "util/os/lock.hpp"

// Stream sockets between the processes of one user. None of them blocks.
namespace korun::ide {

// Fault::unavailable if nothing listens there. A listener of another user is refused.
Result<Fd> connect_to_socket(const Path& path);
bool is_listened_to(const Path& path);
bool is_same_user(const Fd& connection);

// Removes its file when it ends.
class SocketListener {
 public:
  // Replaces the file that a dead daemon left, and nothing else. Fault::conflict if a live one has it.
  static Result<SocketListener> open(const Path& path);

  SocketListener(SocketListener&&) = default;
  ~SocketListener();

  const Fd& socket() const { return socket_; }

 private:
  SocketListener(Path path, FileLock lock, Fd socket);

  Path path_;
  FileLock lock_;
  Fd socket_;
  ino_t inode_;
};

}  // namespace korun::ide
