#include "ops/changes/verify_change.hpp"

#include "config/state_folder.hpp"
#include "run/lanes/prompt.hpp"
#include "run/queue/session.hpp"
#include "verify/verifier.hpp"
#include "workspace/commit.hpp"
#include "workspace/commit_tree.hpp"

namespace korun::ops {
namespace {

struct CommitRange {
  std::string base;  // empty before the first commit
  std::string head;  // empty for the checkout as it is
};

Result<std::string> commit_named(const workspace::Repository& repository, const std::string& name, const Scope& scope) {
  std::string commit = name.starts_with('-') ? "" : TRY(workspace::resolve_commit(repository, name, scope));
  if (!commit.empty()) return commit;
  return fail(Fault::bad_input,
              "there is no commit '{}'. Give BASE..HEAD, such as main..HEAD; in CI, fetch the history.",
              shorten(name, 80));
}

Result<CommitRange> read_range(const workspace::Repository& repository, const std::string& range, const Scope& scope) {
  static const Pattern two_ends(R"(^(.*?)\.{2,3}(.*)$)");
  if (range.empty()) return CommitRange{TRY(workspace::resolve_commit(repository, "HEAD", scope))};
  const auto ends = two_ends.find(range);
  const auto or_head = [](std::string_view name) { return std::string(name.empty() ? "HEAD" : name); };
  const std::string from = TRY(commit_named(repository, ends ? or_head((*ends)[1]) : range, scope));
  const std::string to = TRY(commit_named(repository, or_head(ends ? (*ends)[2] : ""), scope));
  const workspace::GitCall merge_base{.arguments = {"merge-base", from, to}, .highest_good_code = 1};
  const std::string base = TRY(workspace::ask_git(repository.root, merge_base, scope));
  if (base.empty())
    return fail(Fault::bad_input,
                "the ends of {} share no commit. If this is a shallow clone, run `git fetch --unshallow`.", range);
  return CommitRange{base, ends ? to : ""};
}

// What no snapshot shows: korun's own settings, and where a submodule points.
Result<std::optional<Verdict>> doubt_about_unseen(const workspace::Repository& repository, const CommitRange& range,
                                                  const Patch& patch, const Scope& scope) {
  if (range.base.empty()) return std::nullopt;
  for (const auto& path :
       TRY(workspace::paths_between(repository, range.base, range.head.empty() ? "HEAD" : range.head, scope))) {
    const std::string file(workspace::in_project(repository, path));
    if (file == "koru.yaml" || file == ".planfile/.koru/policy.yaml")
      return Verdict{.code = VerdictCode::settings,
                     .reason = "it changes " + file + ", which says how it is judged",
                     .file = file};
    if (find_by_path(patch, path) == nullptr && path_exists(repository.root / path / ".git"))
      return Verdict{.code = VerdictCode::uncovered,
                     .reason = "it moves the submodule " + file + ", and korun ran the one that is checked out",
                     .file = file};
  }
  return std::nullopt;
}

}  // namespace

Result<VerifiedChange> verify_change(const project::Caller& caller, const std::string& range,
                                     const std::string& ticket) {
  const auto project = TRY(project::Project::open(caller));
  const Context& context = project->context;
  const auto session = TRY(queue::Session::open(*project, queue::Session::Purpose::to_verify));
  const verify::ProjectEnv& env = session->run_env().env;
  const workspace::Repository& repository = env.site.repository;
  const CommitRange commits = TRY(read_range(repository, range, context));
  verify::Job job{.snapshot = session->opening(), .text = ticket, .rules = {.accept = project->settings.accept}};
  const auto tree_at = [&](const std::string& commit) {
    return workspace::tree_at_commit(
        env.site, commit, session->opening().tree, [](std::string_view) { return false; }, context);
  };
  const workspace::Tree base = TRY(tree_at(commits.base));
  if (!commits.head.empty()) job.snapshot.tree = TRY(tree_at(commits.head));
  VerifiedChange change{range.empty() ? "the uncommitted change" : range, repository.prefix};
  Candidate& candidate = change.candidate;
  candidate.patch = workspace::difference_between(base, job.snapshot.tree);
  for (const auto& each : candidate.patch) change.files.emplace_back(workspace::in_project(repository, each.path));
  candidate.verdict = {VerdictCode::empty, "it changes nothing"};
  if (!candidate.patch.empty()) {
    // The change must not choose its own gates.
    TRY(session->detect_gates(commits.base.empty() ? job.snapshot.tree : base));
    auto judged = verify::Verifier(env, context).judge_in_place(job, base, Requester::lane);
    if (!judged && judged.error().fault == Fault::cancelled) return std::unexpected(judged.error());
    if (judged) candidate = *judged;
    if (!judged)
      candidate.verdict = {VerdictCode::not_judged, printable(job.snapshot.secrets.mask(judged.error().message))};
  }
  const auto doubt = TRY(doubt_about_unseen(repository, commits, candidate.patch, context));
  if (doubt && (candidate.verdict.is_done() || candidate.patch.empty())) candidate.verdict = *doubt;
  candidate.verdict.detail = job.snapshot.secrets.mask(candidate.verdict.detail);
  return change;
}

Result<std::string> objection_to_stopping(const project::Caller& caller, const VerifiedChange& change) {
  const Verdict& verdict = change.candidate.verdict;
  const bool is_refused = verdict.decision() == Decision::refused && verdict.code != VerdictCode::empty;
  if (!is_refused && !verdict.is_answerable()) return "";
  const Path told = TRY(config::make_state_folder(TRY(project::Project::open(caller))->folder)) / "told-to-hook";
  const std::string digest = sha256_hex(dump_json(patch_to_json(change.candidate.patch)));
  if (read_file(told).value_or("") == digest) return "";
  TRY(write_file(told, digest, Durability::cached));
  return "korun does not accept your change. " + lanes::objection_text(verdict);
}

}  // namespace korun::ops
