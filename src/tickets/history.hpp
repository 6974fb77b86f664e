#pragma once

#include "domain/outcomes.hpp"
#include "domain/spend.hpp"
#include "domain/verdict.hpp"
#include "tickets/ticket.hpp"

namespace korun::tickets {

struct AttemptRecord {
  std::string lane;
  std::string model;
  AttemptOutcome outcome = AttemptOutcome::running;
  VerdictCode code = VerdictCode::none;
  std::string reason;
  Strings candidates;  // ids, the chosen one first
  Spend spend;
  std::string job;  // while it runs in the fleet, where it outlives its runner
};

// What has been tried on a ticket. It is kept on the ticket, under source.context.work, so that it survives restarts.
struct WorkHistory {
  std::vector<AttemptRecord> attempts;
  // Limits count from here. It moves when the ticket is handed to a person, so that reopening it starts afresh.
  std::size_t round_start = 0;

  static WorkHistory of(const Ticket& ticket);
  void store_in(Ticket& ticket) const;

  int spent_on(std::string_view lane) const;
  bool found_unsuited(std::string_view lane) const;
  int excused() const;
  Spend spend() const;
  // The latest attempt that left a candidate; null if none did.
  AttemptRecord* last_with_candidate();
};

}  // namespace korun::tickets
