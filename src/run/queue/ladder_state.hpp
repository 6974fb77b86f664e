#pragma once

#include <mutex>

#include "run/lanes/lane.hpp"
#include "tickets/history.hpp"

namespace korun::queue {

constexpr std::string_view needs_agent = "it needs a model or an agent";

// Time that only goes forward.
class Clock {
 public:
  virtual ~Clock() = default;
  // Since some fixed moment.
  virtual Duration now() const = 0;
  // False if it was stopped.
  virtual bool sleep(Duration duration, const std::stop_token& stop) = 0;
};

// The lanes of one run, and which of them are in trouble. Threads may share it.
class Ladder {
 public:
  struct Choice {
    const lanes::Lane* lane = nullptr;
    std::string waits_for;  // with no lane: why the ticket may be workable later; empty if it has had all its tries
    Duration not_before{};  // by the Clock, after an outage
  };

  Ladder(std::vector<lanes::Lane> lanes, int max_attempts) : lanes_(std::move(lanes)), max_attempts_(max_attempts) {}

  const std::vector<lanes::Lane>& lanes() const { return lanes_; }
  bool has_agent() const;
  // The cheapest that suits the target and has attempts left. For a goal, the last lane has many.
  Choice next(const tickets::WorkHistory& history, const Target& target, bool is_goal) const;

  void note_success(const lanes::Lane& lane);
  // After an outage the lane backs off, longer each time. After the fourth in a row, or a fault in its set-up, it is
  // out for the rest of the run.
  void note_trouble(const lanes::Lane& lane, const Error& error, Duration now);
  // One line for each lane that is out.
  Strings troubles() const;

 private:
  struct Trouble {
    std::size_t outages_in_a_row = 0;
    Duration retry_at{};
    std::optional<std::string> why_out;
  };

  std::vector<lanes::Lane> lanes_;
  int max_attempts_;
  mutable std::mutex mutex_;  // guards the one below
  std::map<std::string, Trouble> troubles_;
};

}  // namespace korun::queue
