#include "run/lanes/attempt.hpp"

#include <future>

#include "project/layers.hpp"
#include "run/lanes/prompt.hpp"
#include "run/lanes/proposals.hpp"
#include "run/lanes/second_opinion.hpp"
#include "verify/verifier.hpp"
#include "workspace/merge.hpp"

namespace korun::lanes {
namespace {

Result<workspace::Tree> without_hidden_tests(const verify::ProjectEnv& env, const workspace::Tree& tree) {
  if (env.checks.hidden().empty()) return tree;
  Patch removal;
  for (const auto& path : workspace::ProjectFiles(env.site, tree).matching(Globs(env.checks.hidden()))) {
    removal.push_back({env.site.repository.prefix + path});
  }
  return tree.with(env.site.objects, removal);
}

Result<Patch> tidied(const Assignment& assignment, const workspace::Repository& repository, const Reports& baseline,
                     const Patch& patch, const Context& context) {
  const auto formatters = formatters_for(assignment.checks, repository, baseline, patch);
  if (formatters.empty()) return patch;
  TRY(run_fixers(assignment, formatters, context));
  Patch formatted = TRY(assignment.slot.capture(context));
  std::erase_if(formatted, [&](const Change& change) { return find_by_path(patch, change.path) == nullptr; });
  return formatted;
}

Result<Candidate> refused_for_limit(const workspace::Slot& slot, const verify::Job& job, const Lane& lane) {
  TRY(slot.empty());
  Candidate candidate{.lane = lane.name, .model = lane.model, .snapshot = hex_of(job.snapshot.tree.id())};
  candidate.verdict = {.code = VerdictCode::over_limit, .reason = "the lane was stopped: " + slot.over_limit()};
  return candidate;
}

// Empty if they are all the output of a build, or logs.
std::string about_ignored(const verify::ProjectEnv& env, Strings ignored) {
  if (ignored.empty()) return "";
  Strings output = env.site.needs.rebuilt;
  append(output, env.site.needs.generated);
  for (const lang::Toolchain* toolchain : env.checks.toolchains) append(output, toolchain->written);
  std::erase_if(ignored, [globs = Globs(output)](const auto& path) { return globs.match(path); });
  return ignored.empty() ? ""
                         : fmt::format("git ignores these new files, so they are no part of the change: {}",
                                       shorten(printable(join(ignored, ", ")), 200));
}

Result<> judge_change(const verify::ProjectEnv& env, const verify::Job& job, const verify::Baseline& baseline,
                      const Lane& lane, const AttemptBudget& attempt_budget, Candidate& candidate,
                      const Context& context) {
  TRY(verify::Verifier(env, context).judge(job, baseline, candidate));
  if (!candidate.verdict.is_done() || !lane.reviewer) return {};
  return get_second_opinion(env, job, baseline, *lane.reviewer, attempt_budget, candidate, context);
}

// The lane goes on from its own change. Empty unless that gives a change that is no worse.
Result<std::optional<Candidate>> revise(const verify::ProjectEnv& env, const verify::Job& job,
                                        const verify::Baseline& baseline, const Lane& lane,
                                        const AttemptBudget& attempt_budget, const Candidate& held,
                                        const Context& context) {
  context.notice(fmt::format("{} may answer this once: {}", lane.name, held.verdict.reason));
  const std::string diff = TRY(workspace::patch_text(env.site.objects, held.patch, context));
  const LaneStart start{write_revision_prompt(env, job, baseline, diff, held.verdict), held.patch};
  Candidate revised = TRY(produce_candidate(env, job, baseline, lane, attempt_budget, context, &start));
  if (!revised.question.empty() || revised.verdict.is_judged() || revised.patch == held.patch) return std::nullopt;
  TRY(judge_change(env, job, baseline, lane, attempt_budget, revised, context));
  if (!revised.verdict.is_done() && revised.verdict.code != VerdictCode::opinion && !revised.verdict.is_answerable())
    return std::nullopt;
  return revised;
}

}  // namespace

Result<Candidate> produce_candidate(const verify::ProjectEnv& env, const verify::Job& job,
                                    const verify::Baseline& baseline, const Lane& lane,
                                    const AttemptBudget& attempt_budget, const Context& context,
                                    const LaneStart* start) {
  const workspace::Tree bare = TRY(without_hidden_tests(env, job.snapshot.tree));
  const workspace::Tree visible = start == nullptr ? bare : TRY(bare.with(env.site.objects, start->patch));
  workspace::Slot slot = TRY(workspace::Slot::lease(env.site, env.sandbox, workspace::Slot::Role::lane));
  TRY(slot.reset(job.snapshot, visible,
                 env.checks.hidden().empty() ? workspace::Slot::History::shown : workspace::Slot::History::withheld));
  project::CommandEnv command_env =
      project::command_env_of(env.checks, workspace::ProjectFiles(env.site, visible), slot);
  command_env.environment["KORUN_REPORT"] = "{exchange}/report";
  const Secrets& secrets = job.snapshot.secrets;
  const Assignment assignment{start != nullptr                     ? start->prompt
                              : lane.mechanical || lane.drafts > 0 ? ""
                                                                   : write_prompt(env, job, baseline, visible),
                              baseline.red,
                              env.checks,
                              env.policy,
                              slot,
                              command_env,
                              secrets,
                              attempt_budget.on_spend,
                              lane.drafts > 0 ? outline_fault(env, job, baseline, visible) : FaultOutline(),
                              job.number,
                              job.keeps_to_files ? job.files : Strings()};
  std::stop_source halt;
  const std::stop_callback when_stopped(context.stop, [&] { halt.request_stop(); });
  const std::stop_callback when_spent(attempt_budget.spent, [&] { halt.request_stop(); });
  const std::stop_callback when_over_limit(slot.when_over_limit(), [&] { halt.request_stop(); });
  context.progress(lane.name + " is working");
  // An opinion, or half of an answer to one, is no change to salvage.
  TRY(slot.mark_occupant(start == nullptr ? job.ticket : ""));
  auto end = lane.work(assignment, context.until(halt.get_token()));
  TRY(slot.mark_occupant(""));
  if (!slot.over_limit().empty()) return refused_for_limit(slot, job, lane);
  if (!end && end.error().fault == Fault::cancelled && !context.stop.stop_requested()) {
    end = LaneEnd{"(stopped, as the budget is spent)"};
  }
  // Whatever goes wrong in a lane is the lane's trouble, and must not end the run.
  if (!end && end.error().fault != Fault::cancelled && end.error().fault != Fault::bad_input)
    end.error().fault = Fault::unavailable;
  if (!end) return fail(end.error().fault, "{}", printable(secrets.mask(end.error().message)));
  Candidate candidate{.lane = lane.name,
                      .model = lane.model,
                      .snapshot = hex_of(job.snapshot.tree.id()),
                      .output = printable(head_and_tail(trim(secrets.mask(end->output)), 4000)),
                      .question = printable(secrets.mask(end->question)),
                      .trouble = end->trouble};
  Strings ignored;
  auto patch = slot.capture(context, &ignored);
  if (const std::string warning = about_ignored(env, ignored); !warning.empty()) {
    context.notice(warning);
    candidate.output += "\nkorun: " + warning;
  }
  if (patch && !lane.mechanical) patch = tidied(assignment, env.site.repository, baseline.reports, *patch, context);
  if (!slot.over_limit().empty()) return refused_for_limit(slot, job, lane);
  if (!patch && patch.error().fault != Fault::bad_input) return std::unexpected(patch.error());
  if (!patch) TRY(slot.empty());
  if (patch && start != nullptr)
    patch = workspace::difference_between(bare, TRY(visible.with(env.site.objects, *patch)));
  if (patch) candidate.patch = *patch;
  std::erase_if(candidate.patch, [&, by_products = env.memory.by_products()](const Change& change) {
    return by_products.contains(change.path) ||
           (!change.before && lane.litter.match(workspace::in_project(env.site.repository, change.path)));
  });
  if (patch && candidate.patch.empty() && !end->failure.empty()) {
    candidate.verdict = {.code = end->is_unsuited ? VerdictCode::unsuited : VerdictCode::empty,
                         .reason = "it changes nothing; the lane " + printable(end->failure)};
  }
  if (!patch)
    candidate.verdict = {.code = VerdictCode::unreadable,
                         .reason = "its work cannot be taken in: " + printable(patch.error().message)};
  return candidate;
}

Result<Candidate> attempt(const verify::ProjectEnv& env, const verify::Job& job, const verify::Baseline& baseline,
                          const Lane& lane, const AttemptBudget& attempt_budget, const Context& context) {
  Candidate candidate = TRY(produce_candidate(env, job, baseline, lane, attempt_budget, context));
  if (!candidate.question.empty()) return candidate;
  if (!candidate.verdict.is_judged() && job.discovers) judge_proposals(env.site, candidate);
  if (!candidate.verdict.is_judged() && !job.discovers)
    TRY(judge_change(env, job, baseline, lane, attempt_budget, candidate, context));
  if (candidate.trouble && !candidate.verdict.is_done()) return std::unexpected(*candidate.trouble);
  std::set<bool> answered;  // by whether it was an opinion
  while (!lane.mechanical && lane.drafts == 0 && !attempt_budget.spent.stop_requested() &&
         candidate.verdict.is_answerable() && answered.insert(candidate.verdict.code == VerdictCode::opinion).second) {
    // Whatever goes wrong now, the change that there is can still wait in review.
    auto revised = revise(env, job, baseline, lane, attempt_budget, candidate, context);
    if (!revised) context.notice(fmt::format("{} gave no answer: {}", lane.name, revised.error().message));
    if (revised && *revised) candidate = **std::move(revised);
  }
  return candidate;
}

Result<std::vector<Candidate>> race(const verify::ProjectEnv& env, const verify::Job& job,
                                    const verify::Baseline& baseline, const Lane& lane, int count,
                                    const AttemptBudget& attempt_budget, const Context& context) {
  std::vector<std::future<Result<Candidate>>> running;
  running.reserve(count);
  for (int each = 0; each < count; ++each) {
    running.push_back(
        std::async(std::launch::async, [&] { return attempt(env, job, baseline, lane, attempt_budget, context); }));
  }
  // A question outranks a refusal.
  std::multimap<std::tuple<int, bool, std::size_t>, Candidate> ranked;
  Error last_error;
  for (auto& each : running) {
    auto candidate = each.get();
    if (!candidate) last_error = candidate.error();
    if (!candidate) continue;
    const std::size_t size =
        count == 1 ? 0 : TRY(workspace::changed_lines(env.site.objects, candidate->patch, context));
    const std::tuple rank{-std::to_underlying(candidate->verdict.decision()), candidate->question.empty(), size};
    ranked.emplace(rank, *std::move(candidate));
  }
  if (ranked.empty()) return std::unexpected(last_error);
  std::vector<Candidate> candidates;
  for (auto& [rank, candidate] : ranked) candidates.push_back(std::move(candidate));
  return candidates;
}

}  // namespace korun::lanes
