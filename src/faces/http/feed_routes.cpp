// planfile's routes for events.
#include "faces/http/routes.hpp"

namespace korun::http {
namespace {

WebResponse list_feed_events(const EventFeed& feed, const RouteCall& call) {
  std::vector<Json> events = feed.latest();
  std::erase_if(events, [&](const Json& event) {
    const std::string queue =
        text_at(event.contains("queue") ? event : field(field(event, "ticket"), "execution"), "queue");
    return call.input.value("queue", queue.empty() ? "default" : queue) != (queue.empty() ? "default" : queue) ||
           call.input.value("ticket_id", text_at(event, "ticket_id")) != text_at(event, "ticket_id");
  });
  const auto kept = static_cast<std::ptrdiff_t>(std::min(events.size(), call.count("limit", 100)));
  return compact_reply(std::vector(events.end() - kept, events.end()));
}

WebResponse ingest_feed_event(EventFeed& feed, const RouteCall& call) {
  Json event = {{"source", "koru"}, {"tool", "koru"},     {"status", "info"},         {"level", "info"},
                {"message", ""},    {"queue", "default"}, {"details", Json::object()}};
  event.update(call.input);
  const std::string ticket = text_at(event.contains("ticket_id") ? event : event["details"], "ticket_id");
  event.update({{"type", "management.event"}, {"ticket_id", ticket.empty() ? "-" : ticket}});
  return compact_reply(feed.publish(std::move(event)));
}

}  // namespace

Routes feed_routes(EventFeed& feed) {
  using Type = RouteParameter::Type;
  return {{"GET",
           "/events",
           "The latest of the last 200 events that /ws has pushed",
           {{"limit", Type::integer}, {"queue"}, {"ticket_id"}},
           std::bind_front(list_feed_events, std::ref(feed))},
          {"POST",
           "/events/ingest",
           "Push a management event",
           {{"action", Type::text, true},
            {"source"},
            {"tool"},
            {"status"},
            {"level"},
            {"message"},
            {"queue"},
            {"ticket_id"},
            {"details", Type::map}},
           std::bind_front(ingest_feed_event, std::ref(feed))}};
}

}  // namespace korun::http
