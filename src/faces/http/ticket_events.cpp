#include "faces/http/ticket_events.hpp"

namespace korun::http {
namespace {

// As many as the feed keeps.
constexpr std::size_t most_events_at_once = 200;

// An editor leaves `updated_at` as it was.
std::size_t signature_of(const tickets::Ticket& ticket) {
  return std::hash<std::string>()(join({ticket.updated_at, std::string(tickets::name_of(ticket.status)), ticket.name,
                                        ticket.priority, ticket.description, ticket.execution.state},
                                       "\n"));
}

}  // namespace

Result<Json> TicketEvents::make_change(std::string_view type, std::string_view action, const std::string& id,
                                       const std::function<Result<std::string>()>& change) {
  std::unique_lock lock(mutex_);
  const auto mark = changing_.insert(id);
  lock.unlock();
  const auto changed = change();
  lock.lock();
  changing_.erase(mark);
  const std::string made = TRY(changed);
  Json event = {{"type", type}, {"action", action}, {"ticket_id", made}};
  const auto ticket = store_.get(made);
  Json record = ticket ? TRY(store_.get_record(made)) : Json();
  if (ticket && seen_) {
    const std::size_t signature = signature_of(*ticket);
    // A ticket that was to be made may have been there already.
    if (std::exchange((*seen_)[made], signature) == signature && id.empty()) return record;
  }
  if (ticket && action != "move") event["ticket"] = record;
  feed_.publish(std::move(event));
  return record;
}

bool TicketEvents::look_for_changes() {
  const std::scoped_lock lock(mutex_);
  const auto tickets = store_.list({.sprint = "all"});
  // A file that is half edited is reported to whoever asks for it.
  if (!tickets) return true;
  std::unordered_map<std::string, std::size_t> found;
  std::map<std::string, const char*> actions;
  for (const auto& ticket : *tickets) {
    const bool known = seen_ && seen_->contains(ticket.id);
    if (seen_ && changing_.contains(known ? ticket.id : "")) {
      if (known) found.emplace(ticket.id, seen_->at(ticket.id));
      continue;
    }
    const auto [entry, is_first] = found.emplace(ticket.id, signature_of(ticket));
    if (seen_ && is_first && (!known || seen_->at(ticket.id) != entry->second) && actions.size() < most_events_at_once)
      actions[ticket.id] = known ? "external-update" : "external-create";
  }
  seen_ = std::move(found);
  if (actions.empty()) return changing_.empty();
  tickets::TicketFilter filter{.sprint = "all"};
  for (const auto& [id, action] : actions) filter.ids.push_back(id);
  for (const auto& record : store_.list_records(filter).value_or(Json::array())) {
    const std::string id = text_at(record, "id");
    feed_.publish(
        {{"type", "ticket.external.changed"}, {"action", actions[id]}, {"ticket_id", id}, {"ticket", record}});
  }
  return changing_.empty();
}

}  // namespace korun::http
