#include "app/drafting.hpp"

#include "gates/judge_files.hpp"
#include "lanes/drafts.hpp"
#include "loop/uncommitted.hpp"
#include "workspace/merge.hpp"

namespace korun {
namespace {

Result<bool> make_in_checkout(const Site& site, const Patch& patch, const Workbench& workbench,
                              const Context& context) {
  for (const auto& change : patch) {
    const std::string path(in_project(site.repository, change.path));
    const std::string before = TRY(text_of_blob(site, change.before));
    const std::string after = TRY(text_of_blob(site, change.after));
    context.emit("agent.call", {{"tool", "edit_file"}, {"summary", "editing " + printable(path)}});
    const auto edited = edit_as_agent(workbench, path, before, after, context);
    if (!edited && edited.error().fault != Fault::conflict) return std::unexpected(edited.error());
    context.emit("agent.result", {{"tool", "edit_file"},
                                  {"ok", edited.has_value()},
                                  {"summary", edited ? "from a verified draft" : printable(edited.error().message)}});
    if (!edited) return false;
  }
  return true;
}

}  // namespace

Result<bool> try_drafts(const Workshop& workshop, Job job, const Baseline& baseline, const Lane& lane,
                        const Allowance& allowance, const Workbench& workbench, const Context& context) {
  // The user has asked for a fix of their files as they are, and the fault is often in a line that they have just
  // written.
  constexpr std::size_t lines_of_a_fix = 5;
  for (; std::cmp_less(job.number, lane.drafts); ++job.number) {
    Candidate draft = TRY(attempt(workshop, job, baseline, lane, allowance, context));
    if (const std::string loss = TRY(discarded_work(workshop, draft.patch, context, lines_of_a_fix)); !loss.empty())
      draft.verdict = {.code = "held", .reason = loss};
    if (draft.verdict.decision == Verdict::Decision::done)
      return make_in_checkout(workshop.site, draft.patch, workbench, context);
    if (draft.verdict.code == unsuited_code) break;
    context.emit("agent.refused", {{"reason", fmt::format("draft {}: {}", job.number + 1, draft.verdict.reason)}});
    job.earlier.push_back({TRY(patch_text(workshop.site.objects, draft.patch, context)), draft.verdict});
  }
  return false;
}

}  // namespace korun
