#include "land/joint_landing.hpp"

#include "land/uncommitted.hpp"
#include "project/layers.hpp"
#include "util/core/parallel.hpp"
#include "util/os/lock.hpp"
#include "verify/verifier.hpp"
#include "workspace/merge.hpp"

namespace korun::land {
namespace {

struct BatchEntry {
  PendingLanding* pending;
  verify::Baseline baseline;
  StoredCandidate stored;  // with its patch to the snapshot, which is empty if it must go alone
  Patch step;              // to the snapshot with the members before it
};

Result<bool> is_still_wanted(const RunEnv& run_env, const std::vector<BatchEntry>& entries) {
  tickets::TicketFilter filter{.sprint = "all", .status = tickets::Status::in_progress};
  for (const auto& each : entries) filter.ids.push_back(each.pending->ticket.id);
  return TRY(run_env.store.list(filter)).size() == entries.size();
}

Result<> prepare_entry(const RunEnv& run_env, const workspace::Snapshot& snapshot, BatchEntry& entry) {
  const workspace::Site& site = run_env.env.site;
  const Context& context = entry.pending->context;
  context.progress("judging it against the checkout as it is now");
  entry.pending->job.snapshot = snapshot;
  entry.baseline = TRY(verify::take_baseline(run_env.env, entry.pending->job, context));
  Patch& patch = entry.stored.candidate.patch;
  patch = workspace::merge_patch(site.objects, patch, snapshot.tree, context).value_or(Patch());
  const auto tree = snapshot.tree.with(site.objects, patch);
  const bool may_join =
      tree && entry.stored.candidate.verdict.is_done() && entry.baseline.state == verify::Baseline::State::workable &&
      project::changed_dependencies(run_env.env.checks, {site, snapshot.tree}, {site, *tree}, patch).empty() &&
      TRY(discarded_work(run_env.env, patch, context)).empty();
  if (!may_join) patch.clear();
  return {};
}

// Leaves the members in `entries`, and gives the tree with all of their changes.
workspace::Tree merge_entries(const workspace::Site& site, workspace::Tree tree, std::vector<BatchEntry>& entries,
                              JointLanding& joint) {
  for (auto& each : entries) {
    each.step = workspace::merge_patch(site.objects, each.stored.candidate.patch, tree, each.pending->context)
                    .value_or(Patch());
    const auto grown = tree.with(site.objects, each.step);
    if (!grown) each.step.clear();
    if (grown) tree = *grown;
    (each.step.empty() ? joint.others : joint.members).push_back(each.pending);
  }
  std::erase_if(entries, [](const BatchEntry& each) { return each.step.empty(); });
  return tree;
}

Intent joint_intent(const workspace::Site& site, std::vector<BatchEntry>& entries, Patch whole) {
  std::vector<Intent> intents;
  for (auto& each : entries) {
    each.stored.candidate.patch = each.step;
    Receipt receipt = receipt_of(each.stored, each.pending->job, site.repository);
    receipt.batch = entries.size();
    intents.push_back({each.pending->ticket.id, AttemptOutcome::landed, each.step, each.stored, receipt});
  }
  Intent first = intents.front();
  first.patch = std::move(whole);
  first.companions.assign(intents.begin() + 1, intents.end());
  return first;
}

}  // namespace

Result<JointLanding> land_together(const RunEnv& run_env, const std::vector<PendingLanding*>& all_pending) {
  const workspace::Site& site = run_env.env.site;
  const Context& context = all_pending.front()->context;
  const FileLock turn = TRY(FileLock::acquire(site.state / "landing.lock", context.stop));
  const workspace::Snapshot snapshot = TRY(run_env.checkout.snapshot(context));
  std::vector<BatchEntry> entries;
  entries.reserve(all_pending.size());
  for (PendingLanding* each : all_pending) entries.push_back({.pending = each, .stored = each->stored});
  const auto for_each_entry = [&](const std::function<Result<>(BatchEntry&)>& work) {
    return in_parallel(entries.size(), [&](std::size_t at) { return work(entries[at]); }, 1);
  };
  TRY(for_each_entry([&](BatchEntry& each) { return prepare_entry(run_env, snapshot, each); }));
  JointLanding joint;
  const workspace::Tree merged = merge_entries(site, snapshot.tree, entries, joint);
  if (entries.size() < 2) return joint;
  // The first that is not done ends the judging.
  const auto judged = for_each_entry([&](BatchEntry& each) -> Result<> {
    Candidate& candidate = each.stored.candidate;
    TRY(verify::Verifier(run_env.env, each.pending->context)
            .judge(each.pending->job, each.baseline, candidate, &merged));
    return candidate.verdict.is_done() ? Result<>() : fail(Fault::conflict, "not done");
  });
  if (!judged && judged.error().fault != Fault::conflict) return std::unexpected(judged.error());
  if (!judged || !TRY(is_still_wanted(run_env, entries))) return joint;
  for (const auto& each : entries) {
    if (!TRY(obstacle_in_git(site, each.stored, context)).empty()) return fail(Fault::conflict, "git is in the way");
  }
  const Intent intent = joint_intent(site, entries, workspace::difference_between(snapshot.tree, merged));
  TRY(note_landed_lines(site, intent.patch, context));
  joint.landed = !TRY(run_env.checkout.apply(intent, context));
  for (auto& each : joint.landed ? std::span(entries) : std::span<BatchEntry>()) {
    each.pending->outcome = Landing{Landing::Ending::landed, each.stored.candidate.verdict.reason};
    each.pending->stored = std::move(each.stored);
  }
  return joint;
}

}  // namespace korun::land
