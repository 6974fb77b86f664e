#pragma once

#include "ops/tickets/ticket_plans.hpp"

// What the wording of tickets suggests. No model is asked. The reports have planfile's keys.
namespace korun::compat {

// Pairs whose likeness, from 0 to 1, reaches the threshold. A parent and its child are no pair.
Result<Json> find_duplicates(const project::Caller& caller, const tickets::TicketFilter& filter, double threshold);
// Which of the sprint's objectives some ticket is like.
Result<Json> objective_coverage(const project::Caller& caller, const std::string& sprint, double threshold);
// Its acceptance criteria, else the items of a list in its description, else its clauses. Empty if there is only one.
std::vector<ops::Subtask> suggest_subtasks(const tickets::Ticket& ticket);

}  // namespace korun::compat
