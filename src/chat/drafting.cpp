#include "chat/drafting.hpp"

#include "land/uncommitted.hpp"
#include "run/lanes/drafts.hpp"
#include "verify/judge_files.hpp"
#include "verify/retry.hpp"
#include "workspace/merge.hpp"

namespace korun::chat {
namespace {

Result<bool> make_in_checkout(const workspace::Site& site, const Patch& patch, const tools::ToolContext& tool_context,
                              const Context& context) {
  for (const auto& change : patch) {
    const std::string path(workspace::in_project(site.repository, change.path));
    const std::string before = TRY(verify::text_of_blob(site, change.before));
    const std::string after = TRY(verify::text_of_blob(site, change.after));
    context.emit(events::ToolCalled{"edit_file", "editing " + printable(path)});
    const auto edited = lanes::edit_as_agent(tool_context, path, before, after, context);
    if (!edited && edited.error().fault != Fault::conflict) return std::unexpected(edited.error());
    context.emit(events::ToolAnswered{.tool = "edit_file",
                                      .ok = edited.has_value(),
                                      .summary = edited ? "from a verified draft" : printable(edited.error().message)});
    if (!edited) return false;
  }
  return true;
}

}  // namespace

Result<bool> try_drafts(const verify::ProjectEnv& env, verify::Job job, const verify::Baseline& baseline,
                        const lanes::Lane& lane, const lanes::AttemptBudget& attempt_budget,
                        const tools::ToolContext& tool_context, const Context& context) {
  // The user has asked for a fix of their files as they are, and the fault is often in a line that they have just
  // written.
  constexpr std::size_t lines_of_a_fix = 5;
  Candidate draft;
  const auto write = [&](int number, const Verdict&) -> Result<Verdict> {
    if (number > 1)
      job.earlier.push_back({TRY(workspace::patch_text(env.site.objects, draft.patch, context)), draft.verdict});
    job.number = number - 1;
    draft = TRY(lanes::attempt(env, job, baseline, lane, attempt_budget, context));
    if (const std::string loss = TRY(land::discarded_work(env, draft.patch, context, lines_of_a_fix)); !loss.empty())
      draft.verdict = {VerdictCode::held, loss};
    return Verdict{draft.verdict.code, fmt::format("draft {}: {}", number, draft.verdict.reason)};
  };
  // Nobody has seen a draft, so it is held to what a lane's change is.
  const Verdict last = TRY(verify::try_until_permitted({Requester::lane, lane.drafts, write}, context));
  if (last.is_done()) return make_in_checkout(env.site, draft.patch, tool_context, context);
  if (last.code != VerdictCode::unsuited) context.emit(events::AgentRefused{last.reason});
  return false;
}

}  // namespace korun::chat
