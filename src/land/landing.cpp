#include "land/landing.hpp"

#include "land/uncommitted.hpp"
#include "util/os/lock.hpp"
#include "verify/judge.hpp"
#include "workspace/merge.hpp"
#include "workspace/stash.hpp"

namespace korun {
namespace {

using Ending = Landing::Ending;

const Time program_start = now();

constexpr int max_tries = 5;  // for files that change between the last look and the write

// Empty if the candidate, as it now stands in `stored`, may land.
Result<std::optional<Landing>> judge_again(const RunEnv& run_env, const Job& job, StoredCandidate& stored,
                                           bool accepted, const Context& context) {
  const Site& site = run_env.env.site;
  context.progress("judging it against the checkout as it is now");
  const Baseline baseline = TRY(take_baseline(run_env.env, job, context));
  if (baseline.state == Baseline::State::green && !accepted)
    return Landing{Ending::not_needed, describe(job.target) + " is green already"};
  const auto merged = merge_patch(site.objects, stored.candidate.patch, job.snapshot.tree, context);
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
  TRY(judge(run_env.env, job, baseline, stored.candidate, context));
  TRY(save_candidate(site.state, stored));
  const Verdict& verdict = stored.candidate.verdict;
  const Permit permit = verdict.permit(accepted ? Requester::person : Requester::lane);
  if (permit == Permit::reject && is_same_snapshot && !stored.candidate.worker.empty())
    return Landing{Ending::refused,
                   fmt::format("{} let it pass, but here {}", stored.candidate.worker, verdict.reason)};
  if (permit == Permit::reject) return Landing{Ending::outdated, "on the checkout as it is now, " + verdict.reason};
  if (permit == Permit::hold) return Landing{Ending::held, verdict.reason};
  return std::nullopt;
}

Result<std::string> free_branch_name(const Repository& repository, const std::string& ticket, const Scope& scope) {
  static const Pattern awkward(R"([^\w-]+)");
  const std::string usual = "korun/" + awkward.replace_all(ticket, "-");
  std::string name = usual;
  for (int number = 2; !TRY(resolve_commit(repository, "refs/heads/" + name, scope)).empty(); ++number) {
    name = fmt::format("{}-{}", usual, number);
  }
  return name;
}

// A change that cannot be committed alone still lands in the checkout; on a branch it has nowhere to go.
Result<> plan_commit(const RunEnv& run_env, const Job& job, Intent& intent, const Context& context) {
  const Site& site = run_env.env.site;
  const std::string message = fmt::format("{}\n\nTicket: {}\nVerdict: {}\n", printable(first_line(job.title)),
                                          job.ticket, intent.stored.candidate.verdict.reason);
  auto commit = prepare_commit(site, intent.patch, message, context);
  if (!commit && (run_env.settings.land == Land::branch || commit.error().fault == Fault::cancelled))
    return std::unexpected(commit.error());
  if (!commit) intent.receipt.note = "left uncommitted: " + std::string(first_line(commit.error().message));
  if (commit) intent.stored.commit = *commit;
  if (run_env.settings.land == Land::branch) {
    intent.stored.commit->branch = TRY(free_branch_name(site.repository, job.ticket, context));
    intent.patch.clear();
  }
  return {};
}

}  // namespace

Result<std::string> obstacle_in_git(const Site& site, const StoredCandidate& stored, const Scope& scope) {
  if (const auto rested = site.repository.require_at_rest(); !rested) return rested.error().message;
  const std::string branch = TRY(site.repository.branch(scope));
  if (!stored.branch.empty() && branch != stored.branch)
    return fmt::format("it was made on {}, and the checkout is on {} now", stored.branch, branch);
  // An older stash is one that the user has left there on purpose.
  const std::string stashed = TRY(first_stashed_file(site.repository, stored.candidate.patch, program_start, scope));
  if (stashed.empty()) return "";
  return fmt::format("your work on {} is in a git stash, which could not be popped over it", printable(stashed));
}

Result<> require_in_checkout(const Site& site, const StoredCandidate& stored, const Patch& back, const Scope& scope) {
  const Patch& patch = stored.candidate.patch;
  Patch not_as_left = patch;
  std::erase_if(not_as_left, [&](const Change& change) {
    const auto content = read_content(site.repository.root / change.path).value_or(std::nullopt);
    return (content ? std::optional(content->blob()) : std::nullopt) == change.after;
  });
  const std::string stashed = TRY(first_stashed_file(site.repository, not_as_left, stored_at(stored), scope));
  if (!stashed.empty())
    return fail(Fault::conflict, "{} is in a git stash; pop or drop that first", printable(stashed));
  const auto written = std::ranges::find_if(patch, [](const Change& each) { return each.after.has_value(); });
  if (!back.empty() || written == patch.end()) return {};
  const GitCall log{.arguments = {"log", "-1", "--source", "--format=%S", "--find-object=" + hex_of(written->after->id),
                                  "--branches", "--not", "HEAD"},
                    .highest_good_code = 128};
  const std::string branch = TRY(ask_git(site.repository.root, log, scope));
  if (branch.empty()) return {};
  return fail(Fault::conflict, "it is not in the checkout, but on the branch {}; switch to that first",
              printable(branch));
}

Result<Landing> land(const RunEnv& run_env, const Ticket& ticket, Job job, StoredCandidate& stored, AttemptOutcome as,
                     const Context& context) {
  const Site& site = run_env.env.site;
  const bool accepted = as == AttemptOutcome::accepted;
  context.progress("waiting to land");
  const FileLock turn = TRY(FileLock::acquire(site.state / "landing.lock", context.stop));
  Landing withdrawn{Ending::withdrawn, "the ticket was changed meanwhile"};
  const auto has_moved_on = [&]() -> Result<bool> {
    const auto current = run_env.store.get(ticket.id);
    if (!current && current.error().fault != Fault::missing) return std::unexpected(current.error());
    return !current || current->status != (accepted ? ticket.status : Status::in_progress);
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
    const bool replaces_files = !accepted && run_env.settings.land != Land::branch;
    const std::string loss = replaces_files ? TRY(discarded_work(run_env.env, stored.candidate.patch, context)) : "";
    if (!loss.empty()) return Landing{Ending::held, loss};
    stored.commit.reset();
    Intent intent{ticket.id, as, stored.candidate.patch, stored, receipt_of(stored, job, site.repository)};
    intent.receipt.accepted = accepted;
    auto planned = site.repository.require_at_rest();
    if (planned && run_env.settings.land != Land::checkout) planned = plan_commit(run_env, job, intent, context);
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
  const Site& site = run_env.env.site;
  TRY(site.repository.require_at_rest());
  const FileLock turn = TRY(FileLock::acquire(site.state / "landing.lock", context.stop));
  const Snapshot snapshot = TRY(run_env.checkout.snapshot(context));
  const Ticket ticket = TRY(run_env.store.get(id));
  const WorkHistory history = WorkHistory::of(ticket);
  const auto landed = std::find_if(history.attempts.rbegin(), history.attempts.rend(), [](const AttemptRecord& each) {
    return (each.outcome == AttemptOutcome::landed || each.outcome == AttemptOutcome::accepted) &&
           !each.candidates.empty();
  });
  if (landed == history.attempts.rend()) return fail("{} has no landed change to undo", id);
  StoredCandidate stored = TRY(load_candidate(site.state, landed->candidates.front()));
  Intent intent{id, AttemptOutcome::undone, {}, stored};
  intent.stored.commit.reset();
  if (stored.commit && !stored.commit->branch.empty()) {
    TRY(delete_branch(site.repository, *stored.commit, context));
  } else {
    const auto back = [&]() -> Result<Patch> {
      Patch patch = TRY(merge_patch(site.objects, reversed(stored.candidate.patch), snapshot.tree, context));
      TRY(require_in_checkout(site, stored, patch, context));
      return patch;
    }();
    if (!back) return fail(back.error().fault, "cannot undo {}: {}. Nothing was changed.", id, back.error().message);
    if (back->empty()) context.notice("its change was no longer in the checkout");
    intent.patch = *back;
  }
  if (const auto obstacle = TRY(run_env.checkout.apply(intent, context))) {
    return fail(obstacle->fault, "cannot undo {}: {}. Nothing was changed.", id, obstacle->message);
  }
  return stored;
}

}  // namespace korun
