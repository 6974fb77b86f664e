#include "ops/changes/show.hpp"

#include "config/state_folder.hpp"
#include "land/pruning.hpp"
#include "util/os/lock.hpp"
#include "workspace/merge.hpp"

namespace korun::ops {
namespace {

void count_attempt(const tickets::AttemptRecord& attempt, LaneFigures& figures) {
  using enum AttemptOutcome;
  figures.spend += attempt.spend;
  if (attempt.outcome == excused || attempt.outcome == running) return;
  ++figures.attempts;
  if (attempt.outcome == landed || attempt.outcome == verified) ++figures.verified;
  if (attempt.outcome == review) ++figures.review;
  if (attempt.outcome == accepted) ++figures.accepted;
  if (attempt.outcome == refused) ++figures.refusals[std::string(name_of(attempt.code))];
  if (attempt.outcome == rejected || attempt.outcome == undone || attempt.outcome == asked)
    ++figures.refusals[std::string(name_of(attempt.outcome))];
}

}  // namespace

Result<Path> project_to_read(const project::Caller& caller) {
  const auto folder = tickets::find_project(caller.folder);
  if (!folder)
    return fail(Fault::bad_input, "{} is not set up for korun. Run `korun --init` there.", caller.folder.string());
  return *folder;
}

Result<TicketDetails> show_ticket(const project::Caller& caller, const std::string& id, std::size_t number) {
  const Path folder = TRY(project_to_read(caller));
  const Scope scope{caller.stop};
  TicketDetails details;
  details.ticket = TRY(tickets::Store(folder, scope).get(id));
  details.history = tickets::WorkHistory::of(details.ticket);
  Strings ids;
  for (const auto& attempt : details.history.attempts) {
    if (!attempt.candidates.empty()) details.number = ids.size() + 1;
    append(ids, attempt.candidates);
  }
  if (number > ids.size()) return fail(Fault::bad_input, "{} has {}", id, count_of(ids.size(), "candidate"));
  if (number > 0) details.number = number;
  if (ids.empty()) return details;
  const Path state = config::state_folder_of(folder);
  const FileLock in_use = TRY(FileLock::acquire(land::state_lock(state), caller.stop, FileLock::Mode::shared));
  auto stored = land::load_candidate(state, ids[details.number - 1]);
  if (!stored && stored.error().fault == Fault::missing) return details;
  details.stored = TRY(std::move(stored));
  details.diff =
      TRY(workspace::patch_text(workspace::ObjectStore(state / "store"), details.stored->candidate.patch, scope));
  return details;
}

Result<std::vector<LaneFigures>> report_on_lanes(const project::Caller& caller) {
  std::map<std::pair<std::string, std::string>, LaneFigures> by_lane;
  for (const auto& ticket : TRY(tickets::Store(TRY(project_to_read(caller)), {}).list({.sprint = "all"}))) {
    for (const auto& attempt : tickets::WorkHistory::of(ticket).attempts) {
      count_attempt(attempt,
                    by_lane.try_emplace({attempt.lane, attempt.model}, attempt.lane, attempt.model).first->second);
    }
  }
  std::vector<LaneFigures> figures;
  figures.reserve(by_lane.size());
  for (auto& [key, each] : by_lane) figures.push_back(std::move(each));
  return figures;
}

Json details_json(const TicketDetails& details) {
  const tickets::Ticket& ticket = details.ticket;
  const Json& attempts = field(field(ticket.source.context, "work"), "attempts");
  return {{"id", ticket.id},
          {"name", ticket.name},
          {"status", tickets::name_of(ticket.status)},
          {"receipt", ticket.outputs.result},
          {"attempts", attempts.is_array() ? attempts : Json::array()},
          {"candidate", details.stored ? land::stored_to_json(*details.stored) : Json()},
          {"diff", details.diff}};
}

Spend per_verified(const LaneFigures& figures) {
  return {figures.spend.seconds / figures.verified, figures.spend.tokens / figures.verified,
          figures.spend.cost / figures.verified};
}

Json report_json(const std::vector<LaneFigures>& all) {
  Json lanes = Json::array();
  for (const auto& each : all) {
    lanes.push_back({{"lane", each.lane},
                     {"model", each.model},
                     {"attempts", each.attempts},
                     {"verified", each.verified},
                     {"review", each.review},
                     {"accepted", each.accepted},
                     {"refusals", each.refusals}});
    lanes.back().update(spend_to_json(each.spend));
    lanes.back()["per_verified"] = each.verified > 0 ? spend_to_json(per_verified(each)) : Json();
    if (each.verified > 0)
      lanes.back()["per_verified"]["attempts"] = static_cast<double>(each.attempts) / each.verified;
  }
  return {{"version", 1}, {"lanes", lanes}};
}

}  // namespace korun::ops
