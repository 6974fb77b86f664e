#pragma once

#include "project/project.hpp"

namespace korun::ops {

constexpr std::size_t most_board_cards = 1000;

struct BoardQuery {
  std::string search;      // each of its words must be in the id, name, description, labels, files, priority or queue
  std::size_t limit = 50;  // of cards in each group
  // If set, what is searched goes through it first, so that a search cannot spell out what the reader may not see.
  std::function<std::string(std::string)> mask;
};

// The tickets of every sprint, as {total, groups: {NAME: {count, cards}}}. `queued` is in the order of the queue, the
// others newest first. Each ticket is in one group, except that `manual` repeats the ready ones that are for a person.
Result<Json> read_board(const project::Caller& caller, const BoardQuery& query);

// What a list shows of a ticket: its group, and why it is there.
Json card_of(const tickets::Ticket& ticket);

}  // namespace korun::ops
