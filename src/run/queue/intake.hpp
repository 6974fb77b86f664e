#pragma once

#include "domain/event.hpp"
#include "tickets/store/store.hpp"

namespace korun {

struct Intake {
  std::vector<Ticket> filed;
  std::vector<Ticket> known;  // the tickets that stand for the others
};

// Whether a closed ticket still stands for its key.
enum class Closed { covers, frees };

// Files each ticket unless one with its source.context.dedupe_key exists. One without a key is always filed.
Result<Intake> file_unless_known(const Store& store, const std::vector<Ticket>& tickets, Closed closed);

// Something that a check or a watcher reports as failing.
struct Alarm {
  std::string check;
  std::string detail;
};

// Keeps one ticket for each alarm, in the queue and at the priority of `model`, and closes the open ones of the checks
// that have `passed`.
Result<> keep_alarm_tickets(const Store& store, const std::vector<Alarm>& alarms, const Strings& passed,
                            const Ticket& model, const Context& context);

}  // namespace korun
