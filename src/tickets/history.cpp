#include "tickets/history.hpp"

#include <cmath>
#include <ranges>

namespace korun::tickets {
namespace {

AttemptRecord attempt_from_json(const Json& json) {
  return {text_at(json, "lane"),
          text_at(json, "model"),
          enum_named<AttemptOutcome>(text_at(json, "outcome")).value_or(AttemptOutcome::refused),
          enum_named<VerdictCode>(text_at(json, "code")).value_or(VerdictCode::unreadable),
          text_at(json, "reason"),
          strings_at(json, "candidates"),
          spend_from_json(json),
          text_at(json, "job")};
}

Json attempt_to_json(const AttemptRecord& attempt) {
  Json json = {{"lane", attempt.lane},
               {"model", attempt.model},
               {"outcome", name_of(attempt.outcome)},
               {"code", name_of(attempt.code)},
               {"reason", attempt.reason},
               {"candidates", attempt.candidates},
               {"job", attempt.job}};
  for (const char* key : {"model", "code", "reason", "job"}) {
    if (text_at(json, key).empty()) json.erase(key);
  }
  json.update(spend_to_json(attempt.spend));
  return json;
}

}  // namespace

WorkHistory WorkHistory::of(const Ticket& ticket) {
  const Json& work = field(ticket.source.context, "work");
  WorkHistory history;
  for (const auto& each : field(work, "attempts")) history.attempts.push_back(attempt_from_json(each));
  history.round_start = static_cast<std::size_t>(
      std::clamp(number_at(work, "round_start"), 0.0, static_cast<double>(history.attempts.size())));
  return history;
}

void WorkHistory::store_in(Ticket& ticket) const {
  if (ticket.status != Status::in_progress && ticket.source.context.is_object()) ticket.source.context.erase("runner");
  if (attempts.empty() && !ticket.source.context.contains("work")) return;
  Json list = Json::array();
  for (const auto& attempt : attempts) list.push_back(attempt_to_json(attempt));
  ticket.execution.attempt = static_cast<int>(std::ranges::count_if(
      attempts, [](const AttemptRecord& each) { return each.outcome != AttemptOutcome::excused; }));
  if (ticket.source.tool.empty()) ticket.source.tool = "human";
  ticket.source.context["work"] = {{"version", 1}, {"round_start", round_start}, {"attempts", std::move(list)}};
}

int WorkHistory::spent_on(std::string_view lane) const {
  return static_cast<int>(std::ranges::count_if(
      attempts | std::views::drop(round_start),
      [&](const AttemptRecord& each) { return each.lane == lane && each.outcome != AttemptOutcome::excused; }));
}

bool WorkHistory::found_unsuited(std::string_view lane) const {
  return std::ranges::any_of(attempts | std::views::drop(round_start),
                             [&](const auto& each) { return each.lane == lane && each.code == VerdictCode::unsuited; });
}

int WorkHistory::excused() const {
  return static_cast<int>(
      std::ranges::count_if(attempts | std::views::drop(round_start), [](const AttemptRecord& each) {
        return each.outcome == AttemptOutcome::excused && each.code != VerdictCode::stopped;
      }));
}

Spend WorkHistory::spend() const {
  Spend total;
  for (const auto& each : attempts | std::views::drop(round_start)) total += each.spend;
  return total;
}

AttemptRecord* WorkHistory::last_with_candidate() {
  const auto found =
      std::find_if(attempts.rbegin(), attempts.rend(), [](const auto& each) { return !each.candidates.empty(); });
  return found == attempts.rend() ? nullptr : &*found;
}

}  // namespace korun::tickets
