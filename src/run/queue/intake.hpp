#pragma once

#include "tickets/store/store.hpp"

namespace korun::queue {

struct Intake {
  std::vector<tickets::Ticket> filed;
  std::vector<tickets::Ticket> known;  // the tickets that stand for the others
};

// Empty if it has none.
std::string dedupe_key_of(const tickets::Ticket& ticket);

// Whether a closed ticket still stands for its key.
enum class Closed { covers, frees };

// Files each ticket unless one with its source.context.dedupe_key exists. One without a key is always filed.
Result<Intake> file_unless_known(const tickets::Store& store, const std::vector<tickets::Ticket>& tickets,
                                 Closed closed);

}  // namespace korun::queue
