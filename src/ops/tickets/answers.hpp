#pragma once

#include "project/project.hpp"

namespace korun {

// Whoever works on it has asked a question.
bool is_asking(const Ticket& ticket);
// It is open, and only a person can do it.
bool is_for_a_person(const Ticket& ticket);

// A ticket that is asking is queued again, with the answer as a note. One for a person is closed, with it as its
// result.
Result<Ticket> answer_ticket(const Caller& caller, const std::string& id, const std::string& typed);

}  // namespace korun
