#include "run/lanes/second_opinion.hpp"

#include "run/lanes/excerpts.hpp"
#include "run/lanes/prompt.hpp"
#include "verify/further_tests.hpp"
#include "workspace/merge.hpp"

namespace korun::lanes {
namespace {

constexpr std::string_view opinion_file = "second-opinion.json";
constexpr std::string_view opinion_rules =
#include "run/lanes/opinion_rules.md.inc"
    ;
constexpr std::string_view further_tests_rules =
#include "run/lanes/further_tests_rules.md.inc"
    ;

class OpinionSeeker {
 public:
  const verify::ProjectEnv& env;
  const verify::Job& job;
  const verify::Baseline& baseline;
  const Lane& reviewer;
  const AttemptBudget& attempt_budget;
  const Context& context;

  // Only a change's own test proves it, and its author wrote that.
  Result<> try_further_tests(Candidate& candidate) const {
    const Patch tests = TRY(ask(write_ticket(job) + std::string(further_tests_rules)));
    const auto failure = TRY(verify::fails_further_tests(env, job, baseline, candidate.patch, tests, context));
    if (!failure) return {};
    candidate.opinion = fmt::format("a test that {} wrote from the ticket alone fails", reviewer.name);
    candidate.verdict = {
        .code = VerdictCode::opinion, .reason = candidate.opinion + ": " + failure->reason, .detail = failure->detail};
    return {};
  }

  Result<> read_change(Candidate& candidate) const {
    std::string prompt =
        write_ticket(job) + what_fails(env, job, baseline) + "## The change\n" +
        fenced(head_and_tail(TRY(workspace::patch_text(env.site.objects, candidate.patch, context)), 60'000), "diff");
    std::string evidence = candidate.verdict.reason + "\n";
    for (const auto& piece : candidate.pieces)
      evidence += fmt::format("{} is {}: {}\n", piece.place(), name_of(piece.status), piece.reason);
    prompt += "\n## What the checks showed\n" + fenced(head_and_tail(evidence, 4000)) + "\n";
    const Patch written = TRY(ask(prompt + std::string(opinion_rules)));
    const Change* file = find_by_path(written, env.site.repository.prefix + std::string(opinion_file));
    if (file == nullptr || !file->after) return fail("it did not write {}", opinion_file);
    const Json answer = TRY(parse_json(without_bom(TRY(env.site.objects.get(file->after->id))), opinion_file));
    const std::string opinion = text_at(answer, "opinion");
    const std::string reason = safe(text_at(answer, "reason"));
    if (opinion != "agree" && opinion != "send-back" && opinion != "hold")
      return fail("{} has no opinion that korun knows", opinion_file);
    candidate.opinion = fmt::format("{} {}: {}", reviewer.name, opinion == "agree" ? "agrees" : "objects", reason);
    if (opinion != "agree")
      candidate.verdict = {
          .code = VerdictCode::opinion, .reason = candidate.opinion, .detail = opinion == "hold" ? "" : reason + "\n"};
    return {};
  }

  std::string safe(const std::string& text) const {
    return printable(shorten(replace_all(job.snapshot.secrets.mask(text), "\n", " "), 1000));
  }

 private:
  // Gives what the reviewer wrote.
  Result<Patch> ask(const std::string& prompt) const {
    const LaneStart start{.prompt = printable(job.snapshot.secrets.mask(prompt))};
    return TRY(produce_candidate(env, job, baseline, reviewer, attempt_budget, context, &start)).patch;
  }
};

}  // namespace

Result<> get_second_opinion(const verify::ProjectEnv& env, const verify::Job& job, const verify::Baseline& baseline,
                            const Lane& reviewer, const AttemptBudget& attempt_budget, Candidate& candidate,
                            const Context& context) {
  const OpinionSeeker seeker{env, job, baseline, reviewer, attempt_budget, context};
  const bool has_only_own_test = candidate.verdict.proof == Proof::own_test;
  Result<> heard = attempt_budget.spent.stop_requested() ? fail("the budget is spent") : seeker.read_change(candidate);
  if (!heard) candidate.opinion = fmt::format("{} gave none: {}", reviewer.name, seeker.safe(heard.error().message));
  if (heard && has_only_own_test && candidate.verdict.is_done()) {
    heard = seeker.try_further_tests(candidate);
    if (!heard) candidate.opinion += "; it gave no further tests: " + seeker.safe(heard.error().message);
  }
  return !heard && heard.error().fault == Fault::cancelled ? heard : Result<>();
}

}  // namespace korun::lanes
