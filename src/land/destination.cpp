#include "land/destination.hpp"

#include "workspace/merge.hpp"
#include "workspace/stash.hpp"

namespace korun::land {
namespace {

Result<std::string> free_branch_name(const workspace::Repository& repository, const std::string& ticket,
                                     const Scope& scope) {
  static const Pattern awkward(R"([^\w-]+)");
  const std::string usual = "korun/" + awkward.replace_all(ticket, "-");
  std::string name = usual;
  for (int number = 2; !TRY(workspace::resolve_commit(repository, "refs/heads/" + name, scope)).empty(); ++number) {
    name = fmt::format("{}-{}", usual, number);
  }
  return name;
}

Result<workspace::PreparedCommit> commit_for(const workspace::Site& site, const verify::Job& job, const Intent& intent,
                                             const Scope& scope) {
  const std::string message = fmt::format("{}\n\nTicket: {}\nVerdict: {}\n", printable(first_line(job.title)),
                                          job.ticket, intent.stored.candidate.verdict.reason);
  return workspace::prepare_commit(site, intent.patch, message, scope);
}

class CheckoutDestination : public Destination {
 public:
  bool writes_checkout() const override { return true; }
  bool takes_batches() const override { return true; }
  Result<> check_allowed(const config::Policy&) const override { return {}; }
  Result<> prepare(const workspace::Site&, const verify::Job&, Intent&, const Scope&) const override { return {}; }
  Result<std::optional<Error>> publish(const workspace::Site&, Intent&, const Scope&) const override {
    return std::nullopt;
  }

  Result<Patch> undo(const workspace::Site& site, const StoredCandidate& stored, const workspace::Tree& checkout,
                     const Context& context) const override {
    Patch back = TRY(workspace::merge_patch(site.objects, reversed(stored.candidate.patch), checkout, context));
    TRY(require_in_checkout(site, stored, back, context));
    if (back.empty()) context.notice("its change was no longer in the checkout");
    return back;
  }
};

// A change that cannot be committed alone still lands in the checkout, with a note.
class CommitDestination : public CheckoutDestination {
 public:
  // Each commit must hold a state that was judged.
  bool takes_batches() const override { return false; }

  Result<> check_allowed(const config::Policy& policy) const override {
    if (policy.allow_commit) return {};
    return fail(Fault::bad_input, "work.land: commit needs llm.allow_commit set to true in {}", config::policy_file);
  }

  Result<> prepare(const workspace::Site& site, const verify::Job& job, Intent& intent,
                   const Scope& scope) const override {
    const auto commit = commit_for(site, job, intent, scope);
    if (!commit && commit.error().fault == Fault::cancelled) return std::unexpected(commit.error());
    if (!commit) intent.receipt.note = "left uncommitted: " + std::string(first_line(commit.error().message));
    if (commit) intent.stored.commit = *commit;
    return {};
  }

  Result<std::optional<Error>> publish(const workspace::Site& site, Intent& intent, const Scope& scope) const override {
    const workspace::PreparedCommit commit = *intent.stored.commit;
    const auto published = workspace::publish_commit(site, commit, intent.patch, scope);
    const bool is_in = published || TRY(workspace::resolve_commit(site.repository, "HEAD", scope)) == commit.id;
    if (!published)
      intent.receipt.note =
          fmt::format("{}: {}", is_in ? "the index lacks it" : "left uncommitted", published.error().message);
    if (is_in) intent.receipt.commit = commit.id;
    if (!is_in) intent.stored.commit.reset();
    return std::nullopt;
  }
};

class BranchDestination : public Destination {
 public:
  bool writes_checkout() const override { return false; }
  bool takes_batches() const override { return false; }

  Result<> check_allowed(const config::Policy& policy) const override {
    if (policy.allow_commit && policy.allow_branch_create) return {};
    return fail(Fault::bad_input,
                "work.land: branch needs llm.allow_commit and llm.allow_branch_create set to true in {}",
                config::policy_file);
  }

  Result<> prepare(const workspace::Site& site, const verify::Job& job, Intent& intent,
                   const Scope& scope) const override {
    workspace::PreparedCommit commit = TRY(commit_for(site, job, intent, scope));
    commit.branch = TRY(free_branch_name(site.repository, job.ticket, scope));
    intent.stored.commit = std::move(commit);
    intent.patch.clear();
    return {};
  }

  Result<std::optional<Error>> publish(const workspace::Site& site, Intent& intent, const Scope& scope) const override {
    const workspace::PreparedCommit& commit = *intent.stored.commit;
    const auto published = workspace::publish_commit(site, commit, intent.patch, scope);
    if (!published && TRY(workspace::resolve_commit(site.repository, commit.branch, scope)) != commit.id)
      return published.error();
    std::tie(intent.receipt.commit, intent.receipt.branch) = std::tie(commit.id, commit.branch);
    return std::nullopt;
  }

  Result<Patch> undo(const workspace::Site& site, const StoredCandidate& stored, const workspace::Tree&,
                     const Context& context) const override {
    TRY(workspace::delete_branch(site.repository, *stored.commit, context));
    return Patch();
  }
};

}  // namespace

const Destination& destination_for(config::Land land) {
  static const CheckoutDestination checkout;
  static const CommitDestination commit;
  static const BranchDestination branch;
  switch (land) {
    case config::Land::commit:
      return commit;
    case config::Land::branch:
      return branch;
    case config::Land::checkout:
      break;
  }
  return checkout;
}

const Destination& destination_of(const StoredCandidate& stored) {
  return destination_for(!stored.commit                  ? config::Land::checkout
                         : stored.commit->branch.empty() ? config::Land::commit
                                                         : config::Land::branch);
}

Result<> require_in_checkout(const workspace::Site& site, const StoredCandidate& stored, const Patch& back,
                             const Scope& scope) {
  const Patch& patch = stored.candidate.patch;
  Patch not_as_left = patch;
  std::erase_if(not_as_left, [&](const Change& change) {
    return workspace::blob_at(site.repository.root / change.path).value_or(std::nullopt) == change.after;
  });
  const std::string stashed =
      TRY(workspace::first_stashed_file(site.repository, not_as_left, stored_at(stored), scope));
  if (!stashed.empty())
    return fail(Fault::conflict, "{} is in a git stash; pop or drop that first", printable(stashed));
  const auto written = std::ranges::find_if(patch, [](const Change& each) { return each.after.has_value(); });
  if (!back.empty() || written == patch.end()) return {};
  const workspace::GitCall log{
      .arguments = {"log", "-1", "--source", "--format=%S", "--find-object=" + hex_of(written->after->id), "--branches",
                    "--not", "HEAD"},
      .highest_good_code = 128};
  const std::string branch = TRY(workspace::ask_git(site.repository.root, log, scope));
  if (branch.empty()) return {};
  return fail(Fault::conflict, "it is not in the checkout, but on the branch {}; switch to that first",
              printable(branch));
}

}  // namespace korun::land
