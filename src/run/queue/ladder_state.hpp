#pragma once

#include <mutex>

#include "run/lanes/lane.hpp"
#include "tickets/history.hpp"

namespace korun {

constexpr std::string_view needs_agent = "it needs a model or an agent";

// The lanes of one run, and which of them are in trouble. Threads may share it.
class Ladder {
 public:
  struct Choice {
    const Lane* lane = nullptr;
    std::string waits_for;  // with no lane: why the ticket may be workable later; empty if it has had all its tries
  };

  Ladder(std::vector<Lane> lanes, int max_attempts) : lanes_(std::move(lanes)), max_attempts_(max_attempts) {}

  const std::vector<Lane>& lanes() const { return lanes_; }
  bool has_agent() const;
  // The cheapest that suits the target and has attempts left. For a goal, the last lane has many.
  Choice next(const WorkHistory& history, const Target& target, bool is_goal) const;

  void note_success(const Lane& lane);
  // How long to wait before the lane is tried again; empty if it is now out for the rest of the run.
  std::optional<Duration> note_trouble(const Lane& lane, const Error& error);
  // One line for each lane that is out.
  Strings troubles() const;

 private:
  std::vector<Lane> lanes_;
  int max_attempts_;
  mutable std::mutex mutex_;  // guards the two below
  std::map<std::string, std::size_t> failures_in_a_row_;
  std::map<std::string, std::string> out_;
};

}  // namespace korun
