#pragma once

#include <span>

#include "util/core/enum_names.hpp"

namespace korun {

enum class AttemptOutcome {
  running,  // if its runner is gone, it counts as spent
  refused,
  review,
  verified,  // and not yet landed
  landed,
  accepted,  // landed at the user's word
  undone,
  rejected,
  asked,
  excused,  // ended by something other than its own work, so it spends no attempt
};

inline std::span<const std::string_view> names_of(AttemptOutcome) {
  static constexpr auto names = std::to_array<std::string_view>(
      {"running", "refused", "review", "verified", "landed", "accepted", "undone", "rejected", "asked", "excused"});
  return names;
}

// What became of a ticket in one run or command.
enum class TicketOutcome {
  landed,
  completed,  // with no change to land
  obsolete,
  review,
  blocked,
  asking,
  waiting,   // it cannot be worked in this run
  deferred,  // until something else lands
  previewed,
  reopened,
  not_landed,  // although the user accepted it
};

inline std::span<const std::string_view> names_of(TicketOutcome) {
  static constexpr auto names =
      std::to_array<std::string_view>({"landed", "completed", "obsolete", "review", "blocked", "asking", "waiting",
                                       "deferred", "previewed", "reopened", "not landed"});
  return names;
}

}  // namespace korun
