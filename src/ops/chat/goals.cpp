#include "ops/chat/goals.hpp"

#include "ops/changes/decisions.hpp"
#include "ops/chat/orchestration.hpp"
#include "ops/runs/work.hpp"
#include "run/queue/filing.hpp"
#include "tickets/goal.hpp"
#include "tickets/transitions.hpp"
#include "util/core/words.hpp"

namespace korun::ops {
namespace {

constexpr std::int64_t usual_goal_tokens = 500'000;
constexpr std::size_t longest_goal = 4000;
const std::string goal_queue = "goal";

Result<std::int64_t> read_token_budget(std::string_view text) {
  static const Pattern amount(R"((?i)^(\d{1,9})([km]?)$)");
  const auto found = amount.find(text);
  const std::string unit = found ? lower((*found)[2]) : "";
  const std::int64_t tokens = found ? *parse_integer((*found)[1]) * (unit == "m"   ? 1'000'000
                                                                     : unit == "k" ? 1000
                                                                                   : 1)
                                    : 0;
  if (tokens == 0) return fail(Fault::bad_input, "a budget is a number of tokens, such as 50000 or 200k");
  return tokens;
}

void describe_goal(tickets::Ticket& ticket, const std::string& text) {
  tickets::set_description(ticket, text);
  ticket.name = tickets::title_from(text);
}

Remark goal_status(const tickets::Ticket& goal) {
  Spend spent;
  const tickets::WorkHistory history = tickets::WorkHistory::of(goal);
  for (const auto& attempt : history.attempts) spent += attempt.spend;
  const std::string check = text_at(goal.source.context, "verify");
  return journal::labelled(
      Tone::strong, goal.id,
      journal::one_line(fmt::format("{} ({}; {}, {} tokens, {}; a round may take {} tokens{})", goal.name,
                                    tickets::name_of(goal.status), count_of(history.attempts.size(), "attempt"),
                                    spent.tokens, format_duration(from_seconds(spent.seconds)),
                                    tickets::goal_tokens(goal), check.empty() ? "" : "; check: " + check)));
}

Result<> change_goal(Chat& chat, const tickets::Ticket& goal, const std::string& verb, const std::string& rest,
                     const Context& context) {
  if (goal.status == tickets::Status::in_progress) return fail("{} is being worked on by another korun", goal.id);
  if (verb == "resume") {
    if (goal.status != tickets::Status::open || goal.execution.state != "ready")
      TRY(retry_ticket(chat.caller(context), goal.id, rest));
    return work_queue_in_chat(chat, goal_queue, context);
  }
  const std::int64_t tokens = verb == "budget" ? TRY(read_token_budget(rest)) : tickets::goal_tokens(goal);
  const tickets::Ticket changed = TRY(
      tickets::update_work(chat.project().store, goal.id, [&](tickets::Ticket& ticket, tickets::WorkHistory& history) {
        tickets::set_goal_tokens(ticket, tokens);
        if (verb == "edit") describe_goal(ticket, chat.project().secrets().mask(rest));
        if (verb == "pause") tickets::set_next_status(ticket, history, tickets::NextStatus::blocked, "paused");
        if (verb == "clear") tickets::set_next_status(ticket, history, tickets::NextStatus::canceled, "cleared");
      }));
  journal::emit_remark(context, goal_status(changed));
  return {};
}

}  // namespace

Result<tickets::Ticket> goal_from(const std::string& words, const std::string& queue, const Secrets& secrets) {
  // The text before the flags is prose, whose quotes need not pair.
  static const Pattern first_flag(R"((?:^|\s)--(?:verify|budget)\b)");
  const auto found = first_flag.find(words);
  const auto flags_at = found ? static_cast<std::size_t>((*found)[0].data() - words.data()) : words.size();
  const std::string text(trim(words.substr(0, flags_at)));
  if (text.empty() || text.size() > longest_goal)
    return fail(Fault::bad_input, "say what is to be reached in up to {} bytes, before any flag", longest_goal);
  tickets::Ticket ticket = queue::lane_ticket("", "", "korun-chat");
  describe_goal(ticket, secrets.mask(text));
  tickets::copy_description_to_prompt(ticket);
  ticket.execution.queue = queue;
  tickets::set_goal_tokens(ticket, usual_goal_tokens);
  const Strings flags = TRY(split_words(words.substr(flags_at)));
  for (std::size_t at = 0; at < flags.size(); at += 2) {
    if (at + 1 == flags.size() || (flags[at] != "--verify" && flags[at] != "--budget"))
      return fail(Fault::bad_input, "after the text come only --verify 'COMMAND' and --budget TOKENS");
    if (flags[at] == "--verify") ticket.source.context["verify"] = flags[at + 1];
    if (flags[at] == "--budget") tickets::set_goal_tokens(ticket, TRY(read_token_budget(flags[at + 1])));
  }
  return ticket;
}

Result<std::optional<tickets::Ticket>> unfinished_in(const tickets::Store& store, const std::string& queue) {
  if (!store.initialised()) return std::nullopt;
  for (auto& ticket : TRY(store.list({}))) {
    if (ticket.execution.queue == queue && !tickets::is_finished(ticket.status)) return std::move(ticket);
  }
  return std::nullopt;
}

Result<> work_queue_in_chat(Chat& chat, const std::string& queue, const Context& context) {
  RunRequest request{.queue = {.queue = queue}, .provider = chat.session().provider_for(config::Mode::edit)};
  const RunResult result = TRY(run_queue(chat.caller(context), request));
  if (result.error) return std::unexpected(*result.error);
  if (!result.lane_troubles.empty()) return fail("{}", join(result.lane_troubles, "\n"));
  for (const auto& settled : result.settled) {
    using enum TicketOutcome;
    const std::string advice =
        settled.how == landed ? fmt::format("Changed {}. `korun undo {}` takes it back.",
                                            journal::describe_change(receipt_in(settled.receipt)), settled.id)
        : settled.how == review
            ? fmt::format("`korun show {0}` has the change, and `korun accept {0}` lands it.", settled.id)
        : settled.how == waiting ? fmt::format("{} waits: {}", settled.id, settled.reason)
                                 : "";
    if (!advice.empty()) journal::emit_remark(context, journal::labelled(Tone::plain, journal::one_line(advice)));
    if (settled.how == landed) chat.tell_model(fmt::format("Meanwhile this was done: {}", settled.name));
  }
  return {};
}

Result<> goal_command(Chat& chat, const std::string& arguments, const Context& context) {
  static const Pattern about_goal(R"((?s)^(?:(pause|clear)|(resume)(?:\s+(.*))?|(budget|edit)\s+(.*)|)$)");
  const tickets::Store& store = chat.project().store;
  const auto goal = TRY(unfinished_in(store, goal_queue));
  if (const auto found = about_goal.find(arguments)) {
    if (!goal) return fail(Fault::missing, "there is no goal. Set one: /goal TEXT --verify 'COMMAND'");
    const std::string verb = fmt::format("{}{}{}", (*found)[1], (*found)[2], (*found)[4]);
    if (!verb.empty()) return change_goal(chat, *goal, verb, fmt::format("{}{}", (*found)[3], (*found)[5]), context);
    journal::emit_remark(context, goal_status(*goal));
    return {};
  }
  if (goal) return fail(Fault::conflict, "{} is the goal already. Use /goal resume, or /goal clear.", goal->id);
  tickets::Ticket ticket = TRY(goal_from(arguments, goal_queue, chat.project().secrets()));
  TRY(require_tickets(chat, context));
  ticket = TRY(store.create(std::move(ticket)));
  context.about(ticket.id).emit(events::TicketFiled{ticket.name});
  return work_queue_in_chat(chat, goal_queue, context);
}

}  // namespace korun::ops
