#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "ide/frames.hpp"
#include "ide/unix_socket.hpp"
#include "util/core/time.hpp"

namespace korun::ide {

using PeerId = std::int64_t;  // from 1, and never used twice

// Serves all peers of a socket on one thread, and waits for none. One that sends too much, or reads too little, is cut
// off. Only post() may be called from another thread.
class PluginRouter {
 public:
  enum class Standing {
    idle,      // it gives way to a newcomer when there is no room
    waiting,   // it is owed a reply, even if it has ended its own side
    resident,  // a plugin
  };

  struct Handlers {
    std::function<void(PeerId)> connected;
    std::function<void(PeerId, const std::string& line)> received;
    std::function<void(PeerId, const std::string& reason)> overstepped;  // it is hung up on after this
    std::function<void(PeerId)> closed;
  };

  PluginRouter(const SocketListener& listener, Handlers handlers);

  // Waits until something happens or `deadline` comes, and deals with it.
  void turn(std::optional<Time> deadline);
  // Has the next turn call `work`.
  void post(std::function<void()> work);

  // These do nothing for a peer that has gone.
  void send(PeerId id, std::string_view bytes);
  void hang_up(PeerId id);
  void set_standing(PeerId id, Standing standing);

 private:
  struct Line {
    Fd socket;
    LineCutter cutter;
    std::string unsent;
    Standing standing = Standing::idle;
    bool has_ended = false;  // it will send no more
    bool is_cut = false;
    Stopwatch second;
    int lines_this_second = 0;
  };

  void admit();
  void receive(PeerId id, Line& line);
  static void flush(Line& line);

  const SocketListener& listener_;
  Handlers handlers_;
  std::map<PeerId, Line> lines_;
  PeerId last_id_ = 0;
  Fd bell_;
  std::mutex mutex_;  // guards posted_
  std::vector<std::function<void()>> posted_;
};

}  // namespace korun::ide
