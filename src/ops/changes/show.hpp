#pragma once

#include "land/candidate_store.hpp"
#include "project/project.hpp"
#include "tickets/history.hpp"

// Operations that only read. None of them needs settings or trust.
namespace korun::ops {

// The initialised folder at or above the caller's.
Result<Path> project_to_read(const project::Caller& caller);

struct TicketDetails {
  tickets::Ticket ticket;
  tickets::WorkHistory history;
  std::size_t number = 0;  // of the candidate shown, counting those of all attempts from 1; 0 if there is none
  std::optional<land::StoredCandidate> stored;
  std::string diff;
};

// With `number` zero, the latest attempt's chosen candidate.
Result<TicketDetails> show_ticket(const project::Caller& caller, const std::string& id, std::size_t number);
Json details_json(const TicketDetails& details);

struct LaneFigures {
  std::string lane;
  std::string model;
  int attempts = 0;  // without those excused
  int verified = 0;  // landed on their own proof, and not undone
  int review = 0;
  int accepted = 0;
  std::map<std::string, int> refusals;  // by the verdict's code
  Spend spend;
};

// Over the attempts on every ticket of every sprint.
Result<std::vector<LaneFigures>> report_on_lanes(const project::Caller& caller);
Json report_json(const std::vector<LaneFigures>& all);
// The lane must have verified a ticket.
Spend per_verified(const LaneFigures& figures);

}  // namespace korun::ops
