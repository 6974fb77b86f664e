#include "loop/landing_together.hpp"

#include "attempt/judge.hpp"
#include "base/lock.hpp"
#include "base/parallel.hpp"
#include "gates/layers.hpp"
#include "loop/uncommitted.hpp"
#include "workspace/merge.hpp"

namespace korun {
namespace {

struct BatchEntry {
  Arrival* arrival;
  Baseline baseline;
  Shelved shelved;  // with its patch to the snapshot, which is empty if it must go alone
  Patch step;       // to the snapshot with the members before it
};

Result<bool> is_still_wanted(const Desk& desk, const std::vector<BatchEntry>& entries) {
  TicketFilter filter{.sprint = "all", .status = Status::in_progress};
  for (const auto& each : entries) filter.ids.push_back(each.arrival->ticket.id);
  return TRY(desk.store.list(filter)).size() == entries.size();
}

Result<> prepare_entry(const Desk& desk, const Snapshot& snapshot, BatchEntry& entry) {
  const Site& site = desk.workshop.site;
  const Context& context = entry.arrival->context;
  context.progress("judging it against the checkout as it is now");
  entry.arrival->job.snapshot = snapshot;
  entry.baseline = TRY(take_baseline(desk.workshop, entry.arrival->job, context));
  Patch& patch = entry.shelved.candidate.patch;
  patch = merge_patch(site.objects, patch, snapshot.tree, context).value_or(Patch());
  const auto tree = snapshot.tree.with(site.objects, patch);
  const bool may_join =
      tree && entry.shelved.candidate.verdict.decision == Verdict::Decision::done &&
      entry.baseline.state == Baseline::State::workable &&
      changed_dependencies(desk.workshop.checks, {site, snapshot.tree}, {site, *tree}, patch).empty() &&
      TRY(discarded_work(desk.workshop, patch, context)).empty();
  if (!may_join) patch.clear();
  return {};
}

// Leaves the members in `entries`, and gives the tree with all of their changes.
Tree merge_entries(const Site& site, Tree tree, std::vector<BatchEntry>& entries, JointLanding& joint) {
  for (auto& each : entries) {
    each.step = merge_patch(site.objects, each.shelved.candidate.patch, tree, each.arrival->context).value_or(Patch());
    const auto grown = tree.with(site.objects, each.step);
    if (!grown) each.step.clear();
    if (grown) tree = *grown;
    (each.step.empty() ? joint.others : joint.members).push_back(each.arrival);
  }
  std::erase_if(entries, [](const BatchEntry& each) { return each.step.empty(); });
  return tree;
}

Intent joint_intent(const Site& site, std::vector<BatchEntry>& entries, Patch whole) {
  std::vector<Intent> intents;
  for (auto& each : entries) {
    each.shelved.candidate.patch = each.step;
    Json receipt = receipt_of(each.shelved, each.arrival->job, site.repository);
    receipt["batch"] = entries.size();
    intents.push_back({each.arrival->ticket.id, AttemptRecord::Outcome::landed, each.step, each.shelved, receipt});
  }
  Intent first = intents.front();
  first.patch = std::move(whole);
  first.companions.assign(intents.begin() + 1, intents.end());
  return first;
}

}  // namespace

Result<JointLanding> land_together(const Desk& desk, const std::vector<Arrival*>& arrivals) {
  const Site& site = desk.workshop.site;
  const Context& context = arrivals.front()->context;
  const FileLock turn = TRY(FileLock::acquire(site.state / "landing.lock", context.stop));
  const Snapshot snapshot = TRY(desk.checkout.snapshot(context));
  std::vector<BatchEntry> entries;
  entries.reserve(arrivals.size());
  for (Arrival* each : arrivals) entries.push_back({.arrival = each, .shelved = each->shelved});
  const auto for_each_entry = [&](const std::function<Result<>(BatchEntry&)>& work) {
    return in_parallel(entries.size(), [&](std::size_t at) { return work(entries[at]); }, 1);
  };
  TRY(for_each_entry([&](BatchEntry& each) { return prepare_entry(desk, snapshot, each); }));
  JointLanding joint;
  const Tree merged = merge_entries(site, snapshot.tree, entries, joint);
  if (entries.size() < 2) return joint;
  // The first that is not done ends the judging.
  const auto judged = for_each_entry([&](BatchEntry& each) -> Result<> {
    Candidate& candidate = each.shelved.candidate;
    TRY(judge(desk.workshop, each.arrival->job, each.baseline, candidate, each.arrival->context, &merged));
    return candidate.verdict.decision == Verdict::Decision::done ? Result<>() : fail(Fault::conflict, "not done");
  });
  if (!judged && judged.error().fault != Fault::conflict) return std::unexpected(judged.error());
  if (!judged || !TRY(is_still_wanted(desk, entries))) return joint;
  for (const auto& each : entries) {
    if (!TRY(obstacle_in_git(site, each.shelved, context)).empty()) return fail(Fault::conflict, "git is in the way");
  }
  const Intent intent = joint_intent(site, entries, difference_between(snapshot.tree, merged));
  TRY(note_landed_lines(site, intent.patch, context));
  joint.landed = !TRY(desk.checkout.apply(intent, context));
  for (auto& each : joint.landed ? std::span(entries) : std::span<BatchEntry>()) {
    each.arrival->outcome = Landing{Landing::Ending::landed, each.shelved.candidate.verdict.reason};
    each.arrival->shelved = std::move(each.shelved);
  }
  return joint;
}

}  // namespace korun
