#pragma once

#include "tickets/ticket.hpp"

// A goal is a ticket that is worked until its check passes or its tokens are spent, past work.max_attempts.
namespace korun::tickets {

// For lanes that count no tokens.
constexpr int most_goal_attempts = 25;

inline void set_goal_tokens(Ticket& ticket, std::int64_t tokens) {
  ticket.source.context["goal"] = {{"tokens", tokens}};
}

// Zero if it is no goal.
inline std::int64_t goal_tokens(const Ticket& ticket) {
  return to_count(number_at(field(ticket.source.context, "goal"), "tokens"));
}

}  // namespace korun::tickets
