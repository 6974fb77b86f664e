#pragma once

#include <deque>
#include <mutex>

#include "util/formats/json.hpp"
#include "util/server/message.hpp"

namespace korun::http {

// planfile's events: the latest are kept, and each goes to every WebSocket. Threads may share it.
class EventFeed {
 public:
  explicit EventFeed(std::size_t kept) : kept_(kept) {}

  void join(std::shared_ptr<SocketLink> link);
  void leave(const SocketLink* link);
  // Adds `created_at`, and gives the event as it went out.
  Json publish(Json event);
  // To the sockets alone.
  void signal(const Json& event);
  // The oldest first.
  std::vector<Json> latest() const;

 private:
  std::size_t kept_;
  mutable std::mutex mutex_;  // guards the rest
  std::deque<Json> events_;
  std::vector<std::shared_ptr<SocketLink>> links_;
};

}  // namespace korun::http
