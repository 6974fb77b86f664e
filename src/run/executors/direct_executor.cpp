#include "run/executors/direct_executor.hpp"

namespace korun {
namespace {

Result<Settled> settle_direct(Claim& claim, const ExecutorResult& end) {
  const bool failed = !end.failure.empty();
  TRY(claim.release(failed ? NextStatus::blocked : NextStatus::done, end.failure, [&](Ticket& ticket) {
    if (!end.result.is_null()) ticket.outputs.result = end.result;
    if (!end.note.empty()) ticket.outputs.notes.push_back(end.note);
    if (failed) ++ticket.execution.attempt;
  }));
  // The script itself, or a person, may have moved it on meanwhile.
  if (const Ticket& left = claim.ticket(); !failed && left.status != Status::done) {
    return Settled{.how = left.status == Status::blocked ? TicketOutcome::blocked : TicketOutcome::waiting,
                   .reason = fmt::format("{}, but it was made {} meanwhile", end.summary, name_of(left.status)),
                   .receipt = end.result};
  }
  return Settled{.how = failed ? TicketOutcome::blocked : TicketOutcome::completed,
                 .reason = failed ? end.failure : end.summary,
                 .receipt = end.result,
                 .spend = end.spend};
}

Result<Settled> take_answer(const ExecutorEnv& executor_env, Claim& claim, const std::string& typed) {
  const std::string answer = executor_env.cleaned(trim(typed));
  if (answer.empty()) {
    TRY(claim.release(NextStatus::queued, ""));
    return Settled{.how = TicketOutcome::waiting, .reason = "it got no answer"};
  }
  return settle_direct(claim, {.summary = "you answered it", .result = {{"answer", answer}}, .note = answer});
}

}  // namespace

Executor direct_executor(const ExecutorEnv& executor_env,
                         const std::function<Result<ExecutorResult>(const Ticket&, const Context&)>& run) {
  const auto work = [&executor_env, run](Claim& claim, const Context& context) -> Result<Settled> {
    const auto end = run(claim.ticket(), context);
    if (end) return settle_direct(claim, *end);
    if (end.error().fault != Fault::cancelled)
      return settle_direct(claim, {.failure = executor_env.cleaned(end.error().message)});
    // Nobody knows how far it got, and a second run may not be safe.
    TRY(claim.release(NextStatus::blocked, "it was stopped while it ran"));
    context.emit(events::TicketSettled{.how = TicketOutcome::blocked,
                                       .reason = "it was stopped while it ran; `korun retry` queues it again"});
    return std::unexpected(end.error());
  };
  return {[&executor_env](const Ticket&, const Context&) { return executor_env.lacks_trust(); }, work};
}

Executor human_executor(const ExecutorEnv& executor_env, const std::function<std::string(const std::string&)>& ask) {
  const auto work = [&executor_env, ask](Claim& claim, const Context&) {
    const Ticket& ticket = claim.ticket();
    const std::string question = describe_direct_work(ticket);
    const std::string heading = fmt::format("{}: {}", ticket.id, ticket.name);
    return take_answer(executor_env, claim, ask(question == ticket.name ? heading : heading + "\n" + question));
  };
  return {[](const Ticket&, const Context&) -> Result<std::string> { return ""; }, work};
}

std::string describe_direct_work(const Ticket& ticket) {
  const std::string& kind = ticket.executor.kind;
  const Strings choices = kind == "shell" ? Strings{ticket.inputs.script, ticket.executor.handler}
                          : kind == "llm" ? Strings{own_prompt(ticket), ticket.description, ticket.name}
                                          : Strings{request_of(ticket), ticket.name};
  const auto found = std::ranges::find_if(choices, [](const auto& text) { return !trim(text).empty(); });
  return found == choices.end() ? "" : std::string(trim(*found));
}

}  // namespace korun
