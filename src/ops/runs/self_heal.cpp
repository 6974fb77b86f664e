#include "ops/runs/self_heal.hpp"

#include "config/state_folder.hpp"
#include "land/salvage.hpp"
#include "run/queue/claim.hpp"
#include "run/queue/session.hpp"
#include "run/queue/stale_tickets.hpp"

namespace korun::ops {

Result<Strings> heal_project(const project::Caller& caller, bool dry_run) {
  const auto project = TRY(project::Project::open_initialised(caller));
  const Path state = config::state_folder_of(project->folder);
  const tickets::Store store = dry_run ? project->store.dry() : project->store;
  const Context quiet = dry_run ? Context::of({}, caller.stop) : project->context;
  if (!dry_run) project->start_journal();
  Strings done;
  for (const auto& id : TRY(queue::abandoned_tickets(state)))
    done.push_back(fmt::format("release {}, whose runner was killed", id));
  if (land::left_work_behind(state)) done.emplace_back("recover the landing or the lane's work that was under way");
  if (!dry_run && land::left_work_behind(state)) TRY(queue::Session::open(*project));
  if (!dry_run) TRY(queue::release_abandoned(state, store, quiet));
  for (const auto& id : TRY(queue::release_stale_claims(state, store, quiet)))
    done.push_back(fmt::format("release {}, which no run has", id));
  for (const auto& id : TRY(queue::release_stale(state, store, project->settings.stale_after, quiet)))
    done.push_back(fmt::format("reopen {}, which is stale", id));
  return done;
}

}  // namespace korun::ops
