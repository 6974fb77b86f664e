#pragma once

#include "util/formats/json.hpp"

namespace korun::verify {

// What a ticket's contract and its other inputs allow a change, beyond the verdict's own rules.
struct TicketLimits {
  std::string contract;  // its name in queue.contracts
  Strings allow_paths;   // empty for any
  Strings deny_paths;
  std::size_t max_files = 0;  // these two are zero for no limit
  std::size_t max_patch_bytes = 0;
  // Each is a reason, and empty if there is none. Only the runner knows these.
  std::string no_change;   // no change at all is accepted
  std::string no_attempt;  // no further attempt may start
  std::string review;      // a proved change waits for a person
};

// With the keys of a contract in the settings, and its `name`.
TicketLimits limits_from_json(const Json& json);
Json limits_to_json(const TicketLimits& limits);

// Why a change to these files of the project, whose diff has that size, is not allowed. Empty if it is.
std::string breach_of(const TicketLimits& limits, const Strings& paths, std::size_t diff_bytes);
// Lines for a prompt's list of rules.
std::string limits_as_rules(const TicketLimits& limits);

}  // namespace korun::verify
