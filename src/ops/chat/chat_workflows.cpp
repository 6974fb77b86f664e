#include "ops/changes/review_remarks.hpp"
#include "ops/chat/goals.hpp"
#include "ops/chat/loops.hpp"
#include "ops/chat/orchestration.hpp"
#include "util/core/words.hpp"

namespace korun::ops {
namespace {

Result<ReviewRequest> review_request_from(const std::string& arguments) {
  ReviewRequest request;
  const Strings words = TRY(split_words(arguments));
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word == "--all") {
      request.whole = true;
    } else if ((*word == "--path" || *word == "--package") && word + 1 != words.end()) {
      request.paths.push_back(*++word);
    } else if (request.base.empty() && !word->starts_with('-')) {
      request.base = *word;
    } else {
      return fail(Fault::bad_input, "/code-review takes a commit, --all and --path PATH, but not '{}'", *word);
    }
  }
  return request;
}

Result<> review_in_chat(Chat& chat, const std::string& arguments, const Context& context) {
  const ReviewResult result = TRY(review_code(chat.project(), chat.session().provider_for(config::Mode::plan),
                                              TRY(review_request_from(arguments)), context));
  for (const auto& remark : remarks_on(result)) journal::emit_remark(context, remark);
  for (const auto& failure : result.failures)
    journal::emit_remark(context, journal::labelled(Tone::bad, "✗ Not reviewed:", journal::one_line(failure)));
  if (result.findings.empty()) return {};
  const agent::Plan plan = agent::plan_for_findings(result.findings);
  chat.tell_model("A review of the code found:\n" + head_and_tail(agent::plan_as_markdown(plan), 8000));
  const auto answer =
      chat.ask({.text = "What should become of the findings?",
                .choices = {"Fix them", "Fix them, and ask before each file", "File them as tickets", "Nothing"},
                .keys = "yetn"});
  if (!answer || answer->choice == 3) return {};
  if (answer->choice != 2) return execute_plan(chat, "Fix what the review found.", plan, answer->choice == 1, context);
  TRY(require_tickets(chat, context));
  const auto filed = TRY(file_findings(chat.project().store, result.findings));
  for (const auto& ticket : filed) context.about(ticket.id).emit(events::TicketFiled{ticket.name});
  if (filed.empty()) journal::emit_remark(context, journal::labelled(Tone::dim, "Each has a ticket already."));
  return {};
}

}  // namespace

std::vector<ChatCommand> workflow_commands() {
  return {{"orchestrate", "TASK", "Plan it, do the steps in parallel, and verify", orchestrate},
          {"code-review", "[REF] [--all] [--path PATH]", "Review what has changed", review_in_chat},
          {"goal", "[TEXT --verify COMMAND]", "Keep working until the check passes", goal_command},
          {"loop", "[TIME TASK]", "Repeat a goal or a command on a schedule", loop_command}};
}

}  // namespace korun::ops
