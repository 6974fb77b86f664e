#include "ops/tickets/ticket_origins.hpp"

#include "tickets/fields.hpp"
#include "util/core/hash.hpp"

namespace korun::ops {
namespace {

std::string first_given(const Json& record, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    if (std::string value = tickets::scalar_as_text(field(record, key)); !value.empty()) return value;
  }
  return "";
}

// Holds only what there is.
Json origin_of(const tickets::Ticket& ticket, const Json& record) {
  const auto hashed = [](std::string_view text) { return text.empty() ? "" : sha256_hex(text).substr(0, 12); };
  Json origin = Json::object();
  for (const auto& [key, value] :
       {std::pair{"url", first_given(record, {"html_url", "web_url", "url"})},
        std::pair{"id", first_given(record, {"number", "iid", "key", "id"})},
        std::pair{"title", hashed(trim(ticket.name))}, std::pair{"text", hashed(trim(ticket.description))}}) {
    if (!value.empty()) origin[key] = value;
  }
  return origin;
}

bool is_same_origin(const Json& one, const Json& other) {
  const auto both_have = [&](const char* key) { return one.contains(key) && other.contains(key); };
  const auto share = [&](const char* key) { return both_have(key) && one[key] == other[key]; };
  if ((both_have("url") && !share("url")) || (both_have("id") && !share("id"))) return false;
  // A linter may give all its findings the address of one rule, so only a tracker's ends in a number.
  if (share("url") && std::isdigit(static_cast<unsigned char>(text_at(one, "url").back())) != 0) return true;
  if (share("id")) return share("title") || share("text");
  return share("title") && (share("text") || !both_have("text"));
}

}  // namespace

void note_origin(tickets::Ticket& ticket, const Json& record) {
  ticket.source.context["imported"] = origin_of(ticket, record);
}

ImportedTickets::ImportedTickets(const std::vector<tickets::Ticket>& stored, const std::string& source) {
  for (const auto& ticket : stored) {
    Json origin = field(ticket.source.context, "imported");
    if (!origin.is_object() && ticket.source.tool != source) continue;
    if (!origin.is_object()) {
      tickets::Ticket whole = ticket;
      // A checklist's title may have been shortened.
      if (has(ticket.labels, "todo-import") && ticket.name.ends_with("..."))
        whole.name = first_line(ticket.description);
      origin = origin_of(whole, Json());
    }
    for (const char* key : {"url", "id", "title"}) {
      if (origin.contains(key)) by_clue_.emplace(text_at(origin, key), known_.size());
    }
    known_.push_back({ticket.id, std::move(origin)});
  }
}

std::string ImportedTickets::take(const tickets::Ticket& incoming) {
  const Json& origin = field(incoming.source.context, "imported");
  for (const char* key : {"url", "id", "title"}) {
    for (auto [each, end] = by_clue_.equal_range(text_at(origin, key)); each != end; ++each) {
      Known& known = known_[each->second];
      if (known.taken || !is_same_origin(known.origin, origin)) continue;
      known.taken = true;
      return known.id;
    }
  }
  return "";
}

}  // namespace korun::ops
