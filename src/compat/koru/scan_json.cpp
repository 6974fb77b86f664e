#include "compat/koru/scan_json.hpp"

namespace korun::compat {
namespace {

// Those that have no ticket come first, so that a limit cuts off the others.
std::vector<scan::Suggestion> listed_suggestions(const queue::Filing& filing, int limit) {
  std::vector<scan::Suggestion> listed = filing.fresh;
  append(listed, filing.known);
  if (limit >= 0 && std::ssize(listed) > limit) listed.resize(limit);
  return listed;
}

}  // namespace

Json scan_json(const queue::Filing& filing, int limit) {
  Json json = {{"remaining", filing.remaining()}};
  // Tickets are filed in one write, which fails as a whole; so the last two stay empty.
  for (const char* key :
       {"suggestions", "applied", "skipped", "skipped_create_failed", "skipped_create_failed_details"})
    json[key] = Json::array();
  for (const auto& each : listed_suggestions(filing, limit)) {
    json["suggestions"].push_back({{"signal", each.signal},
                                   {"title", each.title},
                                   {"description", each.description},
                                   {"priority", each.priority},
                                   {"labels", each.labels},
                                   {"files", each.files},
                                   {"source_context", each.context}});
  }
  for (const auto& ticket : filing.filed) json["applied"].push_back(ticket.name);
  for (const auto& each : filing.known) json["skipped"].push_back(each.title);
  json["skipped_as_duplicate"] = json["skipped"];
  return with_sorted_keys(json);
}

}  // namespace korun::compat
