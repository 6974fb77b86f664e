#pragma once

#include <set>
#include <unordered_map>

#include "faces/http/event_feed.hpp"
#include "project/project.hpp"

namespace korun::http {

// Tells a feed of each change to a ticket once, whether a route made it or another program. Threads may share it.
class TicketEvents {
 public:
  TicketEvents(tickets::Store store, EventFeed& feed) : store_(std::move(store)), feed_(feed) {}

  // Runs a route's change, which gives the ticket's id, and publishes it. `id` is empty for a ticket that is to be
  // made. Gives the ticket's record, or null if it is gone.
  Result<Json> make_change(std::string_view type, std::string_view action, const std::string& id,
                           const std::function<Result<std::string>()>& change);
  // Publishes what others have changed since the last look; the first only remembers. False if it must look again.
  bool look_for_changes();

 private:
  tickets::Store store_;
  EventFeed& feed_;
  std::mutex mutex_;  // guards the rest
  std::optional<std::unordered_map<std::string, std::size_t>> seen_;
  std::multiset<std::string> changing_;
};

}  // namespace korun::http
