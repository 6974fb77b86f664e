#include "tickets/waiver.hpp"

#include "tickets/run_marks.hpp"
#include "util/core/time.hpp"

namespace korun::tickets {

std::string Waiver::as_note(const std::string& ticket) const {
  return std::string(waiver_note_prefix) + dump_json({{"authorized_at", iso_time(now())},
                                                      {"authorized_by", authorized_by},
                                                      {"kind", "gate_authorization"},
                                                      {"mode", mode},
                                                      {"reason", reason},
                                                      {"skipped", skipped},
                                                      {"ticket", ticket}});
}

std::optional<Waiver> waiver_of(const Ticket& ticket) {
  std::optional<Waiver> latest;
  for (const auto& note : ticket.outputs.notes) {
    if (!note.starts_with(waiver_note_prefix)) continue;
    const Json json = parse_json(note.substr(waiver_note_prefix.size()), "").value_or(Json());
    if (text_at(json, "ticket") != ticket.id) continue;
    latest = {text_at(json, "mode"), text_at(json, "reason"), text_at(json, "authorized_by"),
              strings_at(json, "skipped")};
  }
  return latest;
}

}  // namespace korun::tickets
