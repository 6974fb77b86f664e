#include "land/landing.hpp"

#include "land/destination.hpp"
#include "land/uncommitted.hpp"
#include "util/os/lock.hpp"
#include "verify/verifier.hpp"
#include "workspace/merge.hpp"
#include "workspace/stash.hpp"

namespace korun::land {
namespace {

using Ending = Landing::Ending;

const Time program_start = now();

constexpr int max_tries = 5;  // for files that change between the last look and the write

Result<std::string> loss_by_landing(const RunEnv& run_env, const Patch& patch, const Scope& scope) {
  return destination_for(run_env.settings.land).writes_checkout() ? discarded_work(run_env.env, patch, scope) : "";
}

// Empty if the candidate, as it now stands in `stored`, may land.
Result<std::optional<Landing>> judge_again(const RunEnv& run_env, const verify::Job& job, StoredCandidate& stored,
                                           bool accepted, const Context& context) {
  const workspace::Site& site = run_env.env.site;
  context.progress("judging it against the checkout as it is now");
  const verify::Baseline baseline = TRY(verify::take_baseline(run_env.env, job, context));
  if (baseline.state == verify::Baseline::State::green && !accepted)
    return Landing{Ending::not_needed, describe(job.target) + " is green already"};
  const auto merged = workspace::merge_patch(site.objects, stored.candidate.patch, job.snapshot.tree, context);
  const auto tree = merged ? job.snapshot.tree.with(site.objects, *merged) : std::unexpected(merged.error());
  if (!tree && tree.error().fault == Fault::conflict) return Landing{Ending::outdated, tree.error().message};
  if (!tree) return std::unexpected(tree.error());
  const Candidate& claimed = stored.candidate;
  // Any other change that comes to nothing proves nothing, and is refused below.
  const bool was_proved_here = claimed.worker.empty() && claimed.verdict.is_done();
  if (merged->empty() && (accepted || (was_proved_here && baseline.red.empty())))
    return Landing{Ending::not_needed, "the checkout has the same change already"};
  const bool is_same_snapshot = claimed.snapshot == hex_of(job.snapshot.tree.id());
  stored.candidate.patch = *merged;
  TRY(verify::Verifier(run_env.env, context).judge(job, baseline, stored.candidate));
  TRY(save_candidate(site.state, stored));
  const Verdict& verdict = stored.candidate.verdict;
  const Permit permit = verdict.permit(accepted ? Requester::person : Requester::lane);
  if (permit == Permit::reject && is_same_snapshot && !stored.candidate.worker.empty())
    return Landing{Ending::refused, fmt::format("{} let it pass, but here {}", stored.candidate.worker, verdict.reason),
                   verdict.code};
  if (permit == Permit::reject) return Landing{Ending::outdated, "on the checkout as it is now, " + verdict.reason};
  if (permit == Permit::hold) return TRY(hold(run_env, stored.candidate.patch, verdict, context));
  return std::nullopt;
}

}  // namespace

Result<std::string> obstacle_in_git(const workspace::Site& site, const StoredCandidate& stored, const Scope& scope) {
  if (const auto rested = site.repository.require_at_rest(); !rested) return rested.error().message;
  const std::string branch = TRY(site.repository.branch(scope));
  if (!stored.branch.empty() && branch != stored.branch)
    return fmt::format("it was made on {}, and the checkout is on {} now", stored.branch, branch);
  // An older stash is one that the user has left there on purpose.
  const std::string stashed =
      TRY(workspace::first_stashed_file(site.repository, stored.candidate.patch, program_start, scope));
  if (stashed.empty()) return "";
  return fmt::format("your work on {} is in a git stash, which could not be popped over it", printable(stashed));
}

Result<Landing> hold(const RunEnv& run_env, const Patch& patch, const Verdict& verdict, const Scope& scope) {
  const std::string loss = TRY(loss_by_landing(run_env, patch, scope));
  return Landing{Ending::held, loss.empty() ? verdict.reason : loss + ", and " + verdict.reason, verdict.code};
}

Result<Landing> land(const RunEnv& run_env, const tickets::Ticket& ticket, verify::Job job, StoredCandidate& stored,
                     AttemptOutcome as, const Context& context) {
  const workspace::Site& site = run_env.env.site;
  const bool accepted = as == AttemptOutcome::accepted;
  const Destination& destination = destination_for(run_env.settings.land);
  context.progress("waiting to land");
  const FileLock turn = TRY(FileLock::acquire(site.state / "landing.lock", context.stop));
  Landing withdrawn{Ending::withdrawn, "the ticket was changed meanwhile"};
  const auto has_moved_on = [&]() -> Result<bool> {
    const auto current = run_env.store.get(ticket.id);
    if (!current && current.error().fault != Fault::missing) return std::unexpected(current.error());
    return !current || current->status != (accepted ? ticket.status : tickets::Status::in_progress);
  };
  const auto held_by_git = [&]() -> Result<std::optional<Landing>> {
    const std::string reason = accepted ? "" : TRY(obstacle_in_git(site, stored, context));
    if (reason.empty()) return std::nullopt;
    return Landing{Ending::held, "it is verified, but could not be landed: " + reason};
  };
  Error obstacle;
  for (int tries = 0; tries < max_tries; ++tries) {
    job.snapshot = TRY(run_env.checkout.snapshot(context));
    // Taking it may have finished this very landing, for another process that was killed.
    if (TRY(has_moved_on())) return withdrawn;
    if (auto held = TRY(held_by_git())) return *held;
    // A run that was killed may have stored a later verdict, and not yet acted on it.
    const bool is_unproved = accepted || !stored.candidate.worker.empty() || !stored.candidate.verdict.is_done();
    if (hex_of(job.snapshot.tree.id()) != stored.candidate.snapshot || (is_unproved && tries == 0)) {
      if (auto ending = TRY(judge_again(run_env, job, stored, accepted, context))) return *ending;
      if (auto held = TRY(held_by_git())) return *held;
    }
    if (TRY(has_moved_on())) return withdrawn;
    const std::string loss = accepted ? "" : TRY(loss_by_landing(run_env, stored.candidate.patch, context));
    if (!loss.empty()) return Landing{Ending::held, loss};
    stored.commit.reset();
    Intent intent{ticket.id, as, stored.candidate.patch, stored, receipt_of(stored, job, site.repository)};
    intent.receipt.accepted = accepted;
    auto planned = site.repository.require_at_rest();
    if (planned) planned = destination.prepare(site, job, intent, context);
    if (!planned && planned.error().fault == Fault::cancelled) return std::unexpected(planned.error());
    if (planned) planned = note_landed_lines(site, intent.patch, context.until({}));
    const auto stopped_by = planned ? TRY(run_env.checkout.apply(intent, context)) : planned.error();
    if (!stopped_by) return Landing{Ending::landed, stored.candidate.verdict.reason};
    obstacle = *stopped_by;
    if (!planned || obstacle.fault != Fault::conflict) break;
  }
  return Landing{Ending::held, "it is verified, but could not be landed: " + obstacle.message};
}

Result<StoredCandidate> undo_landing(const RunEnv& run_env, const std::string& id, const Context& context) {
  const workspace::Site& site = run_env.env.site;
  TRY(site.repository.require_at_rest());
  const FileLock turn = TRY(FileLock::acquire(site.state / "landing.lock", context.stop));
  const workspace::Snapshot snapshot = TRY(run_env.checkout.snapshot(context));
  const tickets::Ticket ticket = TRY(run_env.store.get(id));
  const tickets::WorkHistory history = tickets::WorkHistory::of(ticket);
  const auto landed =
      std::find_if(history.attempts.rbegin(), history.attempts.rend(), [](const tickets::AttemptRecord& each) {
        return (each.outcome == AttemptOutcome::landed || each.outcome == AttemptOutcome::accepted) &&
               !each.candidates.empty();
      });
  if (landed == history.attempts.rend()) return fail("{} has no landed change to undo", id);
  StoredCandidate stored = TRY(load_candidate(site.state, landed->candidates.front()));
  Intent intent{id, AttemptOutcome::undone, {}, stored};
  intent.stored.commit.reset();
  const auto back = destination_of(stored).undo(site, stored, snapshot.tree, context);
  if (!back) return fail(back.error().fault, "cannot undo {}: {}. Nothing was changed.", id, back.error().message);
  intent.patch = *back;
  if (const auto obstacle = TRY(run_env.checkout.apply(intent, context))) {
    return fail(obstacle->fault, "cannot undo {}: {}. Nothing was changed.", id, obstacle->message);
  }
  return stored;
}

}  // namespace korun::land
