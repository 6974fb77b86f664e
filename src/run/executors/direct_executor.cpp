#include "run/executors/direct_executor.hpp"

namespace korun::executors {
namespace {

Result<queue::Settled> settle_direct(queue::Claim& claim, const ExecutorResult& end) {
  const bool failed = !end.failure.empty();
  TRY(claim.release(failed ? tickets::NextStatus::blocked : tickets::NextStatus::done, end.failure,
                    [&](tickets::Ticket& ticket) {
                      if (!end.result.is_null()) ticket.outputs.result = end.result;
                      if (!end.note.empty()) ticket.outputs.notes.push_back(end.note);
                      if (failed) ++ticket.execution.attempt;
                    }));
  // The script itself, or a person, may have moved it on meanwhile.
  if (const tickets::Ticket& left = claim.ticket(); !failed && left.status != tickets::Status::done) {
    return queue::Settled{
        .how = left.status == tickets::Status::blocked ? TicketOutcome::blocked : TicketOutcome::waiting,
        .reason = fmt::format("{}, but it was made {} meanwhile", end.summary, tickets::name_of(left.status)),
        .receipt = end.result};
  }
  return queue::Settled{.how = failed ? TicketOutcome::blocked : TicketOutcome::completed,
                        .reason = failed ? end.failure : end.summary,
                        .receipt = end.result,
                        .spend = end.spend};
}

Result<queue::Settled> take_answer(const ExecutorEnv& executor_env, queue::Claim& claim, const std::string& typed) {
  const std::string answer = executor_env.cleaned(trim(typed));
  if (answer.empty()) {
    TRY(claim.release(tickets::NextStatus::queued, ""));
    return queue::Settled{.how = TicketOutcome::waiting, .reason = "it got no answer"};
  }
  return settle_direct(claim, {.summary = "you answered it", .result = {{"answer", answer}}, .note = answer});
}

}  // namespace

queue::Executor direct_executor(
    const ExecutorEnv& executor_env,
    const std::function<Result<ExecutorResult>(const tickets::Ticket&, const Context&)>& run) {
  const auto work = [&executor_env, run](queue::Claim& claim, const Context& context) -> Result<queue::Settled> {
    const auto end = run(claim.ticket(), context);
    if (end) return settle_direct(claim, *end);
    if (end.error().fault != Fault::cancelled)
      return settle_direct(claim, {.failure = executor_env.cleaned(end.error().message)});
    // Nobody knows how far it got, and a second run may not be safe.
    TRY(claim.release(tickets::NextStatus::blocked, "it was stopped while it ran"));
    context.emit(events::TicketSettled{.how = TicketOutcome::blocked,
                                       .reason = "it was stopped while it ran; `korun retry` queues it again"});
    return std::unexpected(end.error());
  };
  return {[&executor_env](const tickets::Ticket&, const Context&) { return executor_env.lacks_trust(); }, work};
}

queue::Executor human_executor(const ExecutorEnv& executor_env,
                               const std::function<std::string(const std::string&)>& ask) {
  const auto work = [&executor_env, ask](queue::Claim& claim, const Context&) {
    const tickets::Ticket& ticket = claim.ticket();
    const std::string question = describe_direct_work(ticket);
    const std::string heading = fmt::format("{}: {}", ticket.id, ticket.name);
    return take_answer(executor_env, claim, ask(question == ticket.name ? heading : heading + "\n" + question));
  };
  return {[](const tickets::Ticket&, const Context&) -> Result<std::string> { return ""; }, work};
}

std::string describe_direct_work(const tickets::Ticket& ticket) {
  const std::string& kind = ticket.executor.kind;
  const Strings choices = kind == "shell" ? Strings{ticket.inputs.script, ticket.executor.handler}
                          : kind == "llm" ? Strings{tickets::own_prompt(ticket), ticket.description, ticket.name}
                                          : Strings{tickets::request_of(ticket), ticket.name};
  const auto found = std::ranges::find_if(choices, [](const auto& text) { return !trim(text).empty(); });
  return found == choices.end() ? "" : std::string(trim(*found));
}

}  // namespace korun::executors
