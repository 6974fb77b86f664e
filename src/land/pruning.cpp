#include "land/pruning.hpp"

#include <fts.h>
#include <sys/stat.h>

#include "land/candidate_store.hpp"
#include "land/own_changes.hpp"
#include "land/salvage.hpp"
#include "tickets/history.hpp"
#include "util/os/lock.hpp"
#include "util/os/record.hpp"
#include "workspace/sandbox/disk_room.hpp"
#include "workspace/sandbox/slot.hpp"

namespace korun::land {
namespace {

double disk_usage(const Path& folder) {
  std::string name = folder;
  const std::array<char*, 2> roots = {name.data(), nullptr};
  const std::unique_ptr<FTS, int (*)(FTS*)> tree(fts_open(roots.data(), FTS_PHYSICAL | FTS_NOCHDIR, nullptr),
                                                 fts_close);
  double bytes = 0;
  while (const FTSENT* entry = tree ? fts_read(tree.get()) : nullptr) {
    if (entry->fts_info != FTS_DP && entry->fts_info != FTS_NS)
      bytes += 512.0 * static_cast<double>(entry->fts_statp->st_blocks);
  }
  return bytes;
}

Result<> sweep_objects(const workspace::Site& site) {
  std::set<ObjectId> kept = workspace::latest_snapshot_blobs(site);
  for (const auto& id : candidate_ids(site.state)) {
    for (const auto& change : TRY(load_candidate(site.state, id)).candidate.patch) {
      if (change.before) kept.insert(change.before->id);
      if (change.after) kept.insert(change.after->id);
    }
  }
  return site.objects.remove_all_but(kept);
}

Result<Strings> closed_candidates(const workspace::Site& site, const tickets::Store& store) {
  std::set<std::string> needed;
  std::set<std::string> of_closed_tickets;
  for (const auto& change : TRY(own_changes(site.state))) needed.insert(change.candidate);
  for (const auto& ticket : store.initialised() ? TRY(store.list({.sprint = "all"})) : std::vector<tickets::Ticket>()) {
    const bool closed = ticket.status == tickets::Status::done || ticket.status == tickets::Status::canceled;
    for (const auto& attempt : tickets::WorkHistory::of(ticket).attempts) {
      // What undo needs is small, and the user cannot make it again.
      const bool landed = attempt.outcome == AttemptOutcome::landed || attempt.outcome == AttemptOutcome::accepted;
      (!closed || landed ? needed : of_closed_tickets).insert(attempt.candidates.begin(), attempt.candidates.end());
    }
  }
  Strings ids;
  for (const auto& id : candidate_ids(site.state)) {
    if (needed.contains(id)) continue;
    // A ticket that is not here may come back with its branch.
    if (of_closed_tickets.contains(id) ||
        TRY(load_candidate(site.state, id)).candidate.verdict.decision() == Decision::refused)
      ids.push_back(id);
  }
  return ids;
}

Result<> shrink(const workspace::Site& site, const tickets::Store& store, double limit) {
  const auto fits = [&] { return disk_usage(site.state) <= limit; };
  if (fits()) return {};
  TRY(sweep_objects(site));
  TRY(prune_backups(site.state, false));
  for (const char* name : {"slots", "caches", "layers"}) {
    if (fits()) return {};
    TRY(remove_tree(site.state / name));
  }
  if (fits()) return {};
  for (const auto& id : TRY(closed_candidates(site, store))) TRY(remove_candidate(site.state, id));
  TRY(sweep_objects(site));
  return fits() ? Result<>() : prune_backups(site.state, true);
}

}  // namespace

void make_room(const Path& state) {
  const auto is_short = [&] { return workspace::DiskRoom::at(state).is_nearly_full(); };
  if (!is_short()) return;
  for (const auto& name : names_in(state / "slots")) std::ignore = workspace::Slot::free_room(state / "slots" / name);
  const auto alone = FileLock::try_acquire(state_lock(state));
  for (const char* name : {"caches", "layers"}) {
    if (alone && *alone && is_short()) std::ignore = remove_tree(state / name);
  }
}

Result<> prune_state(const workspace::Site& site, const tickets::Store& store, double limit) {
  make_room(site.state);
  const auto alone = TRY(FileLock::try_acquire(state_lock(site.state)));
  if (!alone || left_work_behind(site.state)) return {};
  if (workspace::DiskRoom::at(site.state).is_nearly_full()) {
    TRY(sweep_objects(site));
    TRY(prune_backups(site.state, false));
  }
  const Path marker = site.state / "pruned.json";
  const Json last = read_record(marker, 1).value_or(Json());
  const double time = std::chrono::duration<double>(now().time_since_epoch()).count();
  if (time < number_at(last, "next") && number_at(last, "limit") == limit) return {};
  const Stopwatch watch;
  TRY(shrink(site, store, limit));
  // Measuring a large folder takes a while, so it gets a thousandth of the time at most.
  const double pause = std::min(to_seconds(watch.elapsed()) * 1000, 3600.0);
  // Without the marker, the next command only measures again.
  std::ignore = write_record(marker, 1, {{"next", time + pause}, {"limit", limit}});
  return {};
}

}  // namespace korun::land
