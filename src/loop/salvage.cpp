#include "loop/salvage.hpp"

#include "loop/own_changes.hpp"
#include "workspace/slot.hpp"

namespace korun {

bool left_work_behind(const Path& state) {
  return Slot::any_occupied(state) || Footprints::any_in(state) ||
         std::ranges::any_of(names_in(state), [](const auto& name) { return name.starts_with("intent."); });
}

Result<> salvage_partial_work(const Desk& desk, const Context& context) {
  const Site& site = desk.workshop.site;
  for (const auto& [id, patch] : TRY(Slot::salvage(site, desk.workshop.sandbox, context))) {
    const Verdict unjudged{.code = "interrupted", .reason = "korun was killed before the lane had finished"};
    const Shelved shelved = TRY(shelve(site.state, {.candidate = {.patch = patch, .verdict = unjudged}}));
    const auto updated = update_work(desk.store, id, [&](Ticket&, WorkHistory& history) {
      const auto last =
          std::ranges::find(history.attempts.rbegin(), history.attempts.rend(), "interrupted", &AttemptRecord::code);
      if (last != history.attempts.rend()) last->candidates.push_back(shelved.id);
    });
    if (!updated && updated.error().fault != Fault::missing) return std::unexpected(updated.error());
  }
  return salvage_own_changes(desk, context);
}

}  // namespace korun
