#include "run/queue/intake.hpp"

namespace korun::queue {

std::string dedupe_key_of(const tickets::Ticket& ticket) { return text_at(ticket.source.context, "dedupe_key"); }

Result<Intake> file_unless_known(const tickets::Store& store, const std::vector<tickets::Ticket>& tickets,
                                 Closed closed) {
  Intake intake;
  if (tickets.empty()) return intake;
  intake.filed = TRY(store.create([&](const std::vector<tickets::Ticket>& existing) {
    std::map<std::string, const tickets::Ticket*> by_key;
    for (const auto& each : existing) {
      if (closed == Closed::covers || !tickets::is_finished(each.status)) by_key.emplace(dedupe_key_of(each), &each);
    }
    std::vector<tickets::Ticket> fresh;
    for (const auto& each : tickets) {
      const auto [place, is_new] = by_key.emplace(dedupe_key_of(each), &each);
      if (is_new || place->first.empty()) fresh.push_back(each);
      if (!is_new && !place->first.empty()) intake.known.push_back(*place->second);
    }
    return fresh;
  }));
  return intake;
}

}  // namespace korun::queue
