#include "run/queue/ladder_state.hpp"

#include "tickets/goal.hpp"

namespace korun {

bool Ladder::has_agent() const { return !std::ranges::all_of(lanes_, &Lane::mechanical); }

Ladder::Choice Ladder::next(const WorkHistory& history, const Target& target, bool is_goal) const {
  const std::scoped_lock lock(mutex_);
  Choice choice{.waits_for = has_agent() ? "" : std::string(needs_agent)};
  for (const auto& lane : lanes_) {
    const int usual = is_goal && &lane == &lanes_.back() ? most_goal_attempts : max_attempts_;
    const int most = lane.mechanical ? 1 : lane.drafts > 0 ? lane.drafts : usual;
    if (!lane.suits(target) || history.spent_on(lane.name) >= most || history.found_unsuited(lane.name)) continue;
    if (!out_.contains(lane.name)) return {&lane};
    choice.waits_for = fmt::format("the lane {} is out of action", lane.name);
  }
  return choice;
}

void Ladder::note_success(const Lane& lane) {
  const std::scoped_lock lock(mutex_);
  failures_in_a_row_.erase(lane.name);
}

std::optional<Duration> Ladder::note_trouble(const Lane& lane, const Error& error) {
  constexpr std::array pauses = {Duration(1'000), Duration(5'000), Duration(25'000)};
  const std::scoped_lock lock(mutex_);
  const std::size_t earlier = failures_in_a_row_[lane.name]++;
  if (error.fault == Fault::unavailable && earlier < pauses.size()) return pauses.at(earlier);
  out_.emplace(lane.name, error.message);
  return std::nullopt;
}

Strings Ladder::troubles() const {
  const std::scoped_lock lock(mutex_);
  Strings lines;
  for (const auto& [name, message] : out_) lines.push_back(fmt::format("the lane {} cannot work: {}", name, message));
  return lines;
}

}  // namespace korun
