#pragma once

#include "land/candidate_store.hpp"
#include "project/project.hpp"
#include "tickets/waiver.hpp"

// What a person does to tickets that lanes work.
namespace korun::ops {

struct Acceptance {
  tickets::Ticket ticket;
  std::string obstacle;  // empty if it landed
};

// Merges each ticket's change with the checkout, judges it again, and lands it unless it is refused. With no ids, it
// takes every ticket in review.
Result<std::vector<Acceptance>> accept_changes(const project::Caller& caller, const Strings& ids);
// Blocks a ticket in review. Its change stays readable.
Result<> reject_change(const project::Caller& caller, const std::string& id, const std::string& reason);
Result<land::StoredCandidate> undo_change(const project::Caller& caller, const std::string& id);
// Queues a ticket again, with fresh attempts and a fresh budget. Lanes get `note`.
Result<> retry_ticket(const project::Caller& caller, const std::string& id, const std::string& note);
// The caller must have checked that the project is trusted to run commands.
Result<> authorize_gates(const project::Caller& caller, const std::string& id, const tickets::Waiver& waiver);

}  // namespace korun::ops
