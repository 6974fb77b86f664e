#pragma once

#include "tickets/ticket.hpp"

namespace korun::tickets {

// The user's word that some gates do not count for one ticket. It is kept as a note, in koru's format.
struct Waiver {
  std::string mode;  // advisory, auto or mandatory_human; the last still needs `korun accept`
  std::string reason;
  std::string authorized_by;
  Strings skipped;  // empty for every gate

  std::string as_note(const std::string& ticket) const;
};

// The latest, if there is any.
std::optional<Waiver> waiver_of(const Ticket& ticket);

}  // namespace korun::tickets
