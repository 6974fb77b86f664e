#include "land/salvage.hpp"

#include "land/own_changes.hpp"
#include "workspace/sandbox/slot.hpp"

namespace korun::land {

bool left_work_behind(const Path& state) {
  return workspace::Slot::any_occupied(state) || EditLog::any_in(state) ||
         std::ranges::any_of(names_in(state), [](const auto& name) { return name.starts_with("intent."); });
}

Result<> salvage_partial_work(const RunEnv& run_env, const Context& context) {
  const workspace::Site& site = run_env.env.site;
  for (const auto& [id, patch] : TRY(workspace::Slot::salvage(site, run_env.env.sandbox, context))) {
    const Verdict unjudged{.code = VerdictCode::interrupted, .reason = "korun was killed before the lane had finished"};
    const StoredCandidate stored =
        TRY(store_candidate(site.state, {.candidate = {.patch = patch, .verdict = unjudged}}));
    const auto updated = tickets::update_work(run_env.store, id, [&](tickets::Ticket&, tickets::WorkHistory& history) {
      const auto last = std::ranges::find(history.attempts.rbegin(), history.attempts.rend(), VerdictCode::interrupted,
                                          &tickets::AttemptRecord::code);
      if (last != history.attempts.rend()) last->candidates.push_back(stored.id);
    });
    if (!updated && updated.error().fault != Fault::missing) return std::unexpected(updated.error());
  }
  return salvage_own_changes(run_env, context);
}

}  // namespace korun::land
