#pragma once

#include "project/project.hpp"

namespace korun::ops {

// Whoever works on it has asked a question.
bool is_asking(const tickets::Ticket& ticket);
// It is open, and only a person can do it.
bool is_for_a_person(const tickets::Ticket& ticket);

// A ticket that is asking is queued again, with the answer as a note. One for a person is closed, with it as its
// result.
Result<tickets::Ticket> answer_ticket(const project::Caller& caller, const std::string& id, const std::string& typed);

}  // namespace korun::ops
