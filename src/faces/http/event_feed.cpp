#include "faces/http/event_feed.hpp"

namespace korun::http {

void EventFeed::join(std::shared_ptr<SocketLink> link) {
  const std::scoped_lock lock(mutex_);
  links_.push_back(std::move(link));
}

void EventFeed::leave(const SocketLink* link) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(links_, [link](const auto& each) { return each.get() == link; });
}

Json EventFeed::publish(Json event) {
  event["created_at"] = iso_time(now());
  {
    const std::scoped_lock lock(mutex_);
    events_.push_back(event);
    if (events_.size() > kept_) events_.pop_front();
  }
  signal(event);
  return event;
}

void EventFeed::signal(const Json& event) {
  const auto text = std::make_shared<const std::string>(dump_json(event));
  const std::scoped_lock lock(mutex_);
  for (const auto& link : links_) link->send(text);
}

std::vector<Json> EventFeed::latest() const {
  const std::scoped_lock lock(mutex_);
  return {events_.begin(), events_.end()};
}

}  // namespace korun::http
