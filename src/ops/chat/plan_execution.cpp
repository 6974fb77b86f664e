#include "agent/knowledge/knowledge.hpp"
#include "agent/llm/discovery.hpp"
#include "agent/model_query.hpp"
#include "chat/turn_remarks.hpp"
#include "land/uncommitted.hpp"
#include "ops/chat/orchestration.hpp"
#include "run/lanes/excerpts.hpp"
#include "run/lanes/plan_runner.hpp"
#include "verify/retry.hpp"
#include "verify/verifier.hpp"
#include "workspace/merge.hpp"

namespace korun::ops {
namespace {

Remark step_remark(std::size_t place, const agent::PlanStep& step, const lanes::StepState& state) {
  using enum lanes::StepState::Is;
  const auto [tone, word] = state.is == running  ? std::pair(Tone::accent, "started")
                            : state.is == done   ? std::pair(Tone::good, "done")
                            : state.is == failed ? std::pair(Tone::bad, "stopped")
                                                 : std::pair(Tone::caution, "skipped");
  return {{Tone::strong, fmt::format("step {}", place + 1)},
          {tone, fmt::format("  {:<8}  ", word)},
          {Tone::plain, journal::one_line(state.reason.empty() ? step.title : state.reason)}};
}

class PlanExecution {
 public:
  PlanExecution(Chat& chat, const queue::Session& session, std::string task, bool asks_each_step,
                const Context& context)
      : chat_(chat),
        run_env_(session.run_env()),
        site_(run_env_.env.site),
        asks_each_step_(asks_each_step),
        context_(context),
        start_(session.opening().tree),
        job_{.snapshot = session.opening(), .text = std::move(task)} {}

  // Leaves `gaps_` empty if all is well.
  Result<> work(agent::Plan plan) {
    const config::AgentSettings& settings = chat_.session().settings();
    const config::ProviderSettings provider =
        TRY(llm::provider_for_task(chat_.session().provider_for(config::Mode::edit), context_));
    const lanes::Lane lane =
        lanes::builtin_lane(provider, settings, TRY(config::read_tool_settings(run_env_.settings.merged)),
                            chat_.session().knowledge()->settings);
    const verify::Baseline baseline{
        .reports = verify::run_all_gates(run_env_.env, job_.snapshot, context_).value_or(Reports())};
    const auto run = [&](int number, const Verdict&) -> Result<Verdict> {
      if (number > 1) plan = TRY(plan_the_rest());
      const lanes::PlanOptions options{agent::parallel_tasks(provider, settings),
                                       [&](std::size_t place) { return may_start(place, plan.steps[place]); },
                                       [&](std::size_t place, const lanes::StepState& state) {
                                         journal::emit_remark(context_, step_remark(place, plan.steps[place], state));
                                       }};
      const auto states = TRY(lanes::run_plan(run_env_.env, job_, baseline, plan, lane, options, context_));
      TRY(find_gaps(plan, states));
      return gaps_.empty() ? candidate_.verdict : Verdict{VerdictCode::unfinished, std::string(first_line(gaps_))};
    };
    TRY(verify::try_until_permitted({Requester::chat, settings.max_replans + 1, run, [&] { return was_trimmed_; }},
                                    context_));
    return {};
  }

  // Whatever was finished is at least kept for /redo.
  Result<> finish(const Result<>& worked) {
    if (!worked) candidate_ = {.patch = workspace::difference_between(start_, job_.snapshot.tree)};
    if (candidate_.patch.empty()) return worked ? fail("the plan changed nothing. {}", first_line(gaps_)) : worked;
    candidate_.lane = "builtin";
    TRY(land::offer_own_change(site_, candidate_,
                               job_.snapshot.secrets.mask(journal::one_line(shorten(first_line(job_.text), 80)))));
    constexpr std::string_view kept = "Your files are as they were. `/redo` makes the finished steps' change.";
    if (!worked) return fail(worked.error().fault, "{}\n{}", worked.error().message, kept);
    if (!gaps_.empty()) {
      journal::emit_remark(context_, journal::labelled(Tone::bad, "✗ Not done:", journal::one_line(first_line(gaps_))));
      journal::emit_remark(context_, journal::labelled(Tone::plain, kept));
      return {};
    }
    context_.emit(events::ChatDiff{TRY(workspace::patch_text(site_.objects, candidate_.patch, context_))});
    if (const std::string loss = TRY(land::discarded_work(run_env_.env, candidate_.patch, context_)); !loss.empty()) {
      if (!user_agrees(chat_, fmt::format("Make this change, although {}?", loss))) {
        journal::emit_remark(context_, journal::labelled(Tone::plain, kept));
        return {};
      }
    }
    const auto made = land::undo_or_redo(run_env_, land::Direction::redo, context_);
    if (!made) return fail(made.error().fault, "{}\n{}", made.error().message, kept);
    // The user may have saved a file while they were being asked.
    if (made->second != candidate_.patch)
      candidate_.verdict = {VerdictCode::not_judged, "it was merged with an edit that came later"};
    const chat::TurnResult result{.candidate = candidate_, .files = land::files_of(made->second, site_.repository)};
    for (const auto& remark : chat::remarks_on(result, {.undo = "/undo"})) journal::emit_remark(context_, remark);
    chat_.tell_model(fmt::format("The plan was carried out, in {}.", shorten(join(result.files, ", "), 500)));
    return {};
  }

 private:
  Result<agent::Plan> plan_the_rest() {
    const std::string state =
        fmt::format("\n\n{}\nThese changes are kept, although the files that you read do not show them yet:\n{}", gaps_,
                    TRY(diff_so_far(8000)));
    return plan_in_chat(chat_, "The steps were run, but the task is not done. Plan only what is still to do.", state,
                        context_);
  }

  bool may_start(std::size_t place, const agent::PlanStep& step) {
    if (!asks_each_step_) return true;
    const auto answer = skips_the_rest_ ? std::nullopt
                                        : chat_.ask({.text = fmt::format("Step {}: {}", place + 1, step.title),
                                                     .choices = {"Run it", "Skip it", "Skip all the rest"},
                                                     .keys = "ysn",
                                                     .subject = join(step.files, ", ")});
    skips_the_rest_ = !answer || answer->choice == 2;
    was_trimmed_ = was_trimmed_ || !answer || answer->choice != 0;
    return answer && answer->choice == 0;
  }

  // The user may have gone on editing.
  Result<> judge_against_checkout() {
    const verify::ProjectEnv& env = run_env_.env;
    const workspace::Snapshot before = TRY(run_env_.checkout.snapshot(context_));
    const Patch patch = TRY(workspace::merge_patch(
        site_.objects, workspace::difference_between(start_, job_.snapshot.tree), before.tree, context_));
    judged_on_ = before.tree.id();
    candidate_ = {.patch = patch};
    if (patch.empty()) return {};
    verify::Job whole{.snapshot = before, .rules = {.accept = run_env_.settings.accept}};
    whole.snapshot.tree = TRY(before.tree.with(site_.objects, patch));
    candidate_ = TRY(verify::Verifier(env, context_).judge_in_place(std::move(whole), before.tree, Requester::chat));
    return {};
  }

  Result<std::string> diff_so_far(std::size_t limit) const {
    const std::string diff = TRY(workspace::patch_text(site_.objects, candidate_.patch, context_));
    return lanes::fenced(job_.snapshot.secrets.mask(head_and_tail(diff, limit)), "diff");
  }

  // The gates speak first, and again if the checkout has moved meanwhile. A model can add a doubt, but never lift one.
  Result<> find_gaps(const agent::Plan& plan, const std::vector<lanes::StepState>& states) {
    gaps_.clear();
    for (std::size_t place = 0; place < states.size(); ++place) {
      if (states[place].is == lanes::StepState::Is::failed)
        gaps_ += fmt::format("step {} was stopped: {}\n", place + 1, states[place].reason);
    }
    TRY(ask_the_gates());
    if (!gaps_.empty() || was_trimmed_ || candidate_.patch.empty() || !chat_.session().settings().review) return {};
    gaps_ = TRY(doubts_of_verifier(plan));
    const bool has_moved = TRY(run_env_.checkout.snapshot(context_)).tree.id() != judged_on_;
    return gaps_.empty() && has_moved ? ask_the_gates() : Result<>();
  }

  Result<> ask_the_gates() {
    TRY(judge_against_checkout());
    const Verdict& verdict = candidate_.verdict;
    if (verdict.permit(Requester::chat) == Permit::reject)
      gaps_ += fmt::format("{}\n{}\n", verdict.reason, head_and_tail(verdict.detail, 2500));
    return {};
  }

  Result<std::string> doubts_of_verifier(const agent::Plan& plan) const {
    const agent::ModelQuery verifier{
        TRY(llm::provider_for_task(chat_.session().provider_for(config::Mode::plan), context_)),
        chat_.session().settings(), job_.snapshot.secrets};
    const Context own = context_.about("verifier");
    own.progress("comparing the change with the plan");
    const auto answer = verifier.ask(
        fmt::format("Task: {}\n\n{}The change:\n{}\nIf the change does every step, reply with the one word VERIFIED. "
                    "If not, list what is missing, a line for each.",
                    job_.text, agent::plan_as_markdown(plan), TRY(diff_so_far(verifier.room_in_bytes() / 2))),
        own);
    own.progress("");
    static const Pattern verified(R"(^\W*VERIFIED\W*$|\n\W*VERIFIED\W*$)");
    return verified.found_in(TRY(answer)) ? "" : std::string(trim(*answer));
  }

  Chat& chat_;
  const land::RunEnv& run_env_;
  const workspace::Site& site_;
  bool asks_each_step_;
  const Context& context_;
  workspace::Tree start_;
  verify::Job job_;       // its snapshot holds the steps that are done
  Candidate candidate_;   // from the checkout
  ObjectId judged_on_{};  // the checkout at that time
  std::string gaps_;
  bool was_trimmed_ = false;  // the user has skipped a step, so what is missing is no fault
  bool skips_the_rest_ = false;
};

}  // namespace

Result<> execute_plan(Chat& chat, const std::string& task, agent::Plan plan, bool asks_each_step,
                      const Context& context) {
  const auto session = TRY(queue::Session::open(chat.project(), queue::Session::Purpose::to_work_in_place));
  PlanExecution execution(chat, *session, task, asks_each_step, context);
  return execution.finish(execution.work(std::move(plan)));
}

}  // namespace korun::ops
