#include "run/queue/ladder_state.hpp"

#include "tickets/goal.hpp"

namespace korun::queue {

bool Ladder::has_agent() const { return !std::ranges::all_of(lanes_, &lanes::Lane::mechanical); }

Ladder::Choice Ladder::next(const tickets::WorkHistory& history, const Target& target, bool is_goal) const {
  const std::scoped_lock lock(mutex_);
  Choice choice{.waits_for = has_agent() ? "" : std::string(needs_agent)};
  for (const auto& lane : lanes_) {
    const int usual = is_goal && &lane == &lanes_.back() ? tickets::most_goal_attempts : max_attempts_;
    const int most = lane.mechanical ? 1 : lane.drafts > 0 ? lane.drafts : usual;
    if (!lane.suits(target) || history.spent_on(lane.name) >= most || history.found_unsuited(lane.name)) continue;
    const auto trouble = troubles_.find(lane.name);
    if (trouble == troubles_.end()) return {&lane};
    if (!trouble->second.why_out) return {&lane, "", trouble->second.retry_at};
    choice.waits_for = fmt::format("the lane {} is out of action", lane.name);
  }
  return choice;
}

void Ladder::note_success(const lanes::Lane& lane) {
  const std::scoped_lock lock(mutex_);
  if (!troubles_[lane.name].why_out) troubles_.erase(lane.name);
}

void Ladder::note_trouble(const lanes::Lane& lane, const Error& error, Duration now) {
  constexpr std::array pauses = {Duration(1'000), Duration(5'000), Duration(25'000)};
  const std::scoped_lock lock(mutex_);
  Trouble& trouble = troubles_[lane.name];
  if (error.fault == Fault::unavailable && trouble.outages_in_a_row < pauses.size()) {
    trouble.retry_at = now + pauses.at(trouble.outages_in_a_row++);
  } else if (!trouble.why_out) {
    trouble.why_out = error.message;
  }
}

Strings Ladder::troubles() const {
  const std::scoped_lock lock(mutex_);
  Strings lines;
  for (const auto& [name, trouble] : troubles_) {
    if (trouble.why_out) lines.push_back(fmt::format("the lane {} cannot work: {}", name, *trouble.why_out));
  }
  return lines;
}

}  // namespace korun::queue
