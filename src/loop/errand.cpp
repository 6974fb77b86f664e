#include "loop/errand.hpp"

namespace korun {
namespace {

Result<Settled> settle_errand(Claim& claim, const ErrandEnd& end) {
  const bool failed = !end.failure.empty();
  TRY(claim.release(failed ? Resting::blocked : Resting::done, end.failure, [&](Ticket& ticket) {
    if (!end.result.is_null()) ticket.outputs.result = end.result;
    if (!end.note.empty()) ticket.outputs.notes.push_back(end.note);
    if (failed) ++ticket.execution.attempt;
  }));
  // The script itself, or a person, may have moved it on meanwhile.
  if (const Ticket& left = claim.ticket(); !failed && left.status != Status::done) {
    return Settled{.how = left.status == Status::blocked ? Settled::How::blocked : Settled::How::waiting,
                   .reason = fmt::format("{}, but it was made {} meanwhile", end.summary, name_of(left.status)),
                   .receipt = end.result};
  }
  return Settled{.how = failed ? Settled::How::blocked : Settled::How::completed,
                 .reason = failed ? end.failure : end.summary,
                 .receipt = end.result,
                 .spend = end.spend};
}

Result<Settled> take_answer(const Premises& premises, Claim& claim, const std::string& typed) {
  const std::string answer = premises.cleaned(trim(typed));
  if (answer.empty()) {
    TRY(claim.release(Resting::queued, ""));
    return Settled{.how = Settled::How::waiting, .reason = "it got no answer"};
  }
  return settle_errand(claim, {.summary = "you answered it", .result = {{"answer", answer}}, .note = answer});
}

}  // namespace

Executor errand_executor(const Premises& premises,
                         const std::function<Result<ErrandEnd>(const Ticket&, const Context&)>& run) {
  const auto work = [&premises, run](Claim& claim, const Context& context) -> Result<Settled> {
    const auto end = run(claim.ticket(), context);
    if (end) return settle_errand(claim, *end);
    if (end.error().fault != Fault::cancelled)
      return settle_errand(claim, {.failure = premises.cleaned(end.error().message)});
    // Nobody knows how far it got, and a second run may not be safe.
    TRY(claim.release(Resting::blocked, "it was stopped while it ran"));
    context.emit("ticket.settled",
                 {{"how", "blocked"}, {"reason", "it was stopped while it ran; `korun retry` queues it again"}});
    return std::unexpected(end.error());
  };
  return {[&premises](const Ticket&, const Context&) { return premises.lacks_trust(); }, work};
}

Executor human_executor(const Premises& premises, const std::function<std::string(const std::string&)>& ask) {
  const auto work = [&premises, ask](Claim& claim, const Context&) {
    const Ticket& ticket = claim.ticket();
    const std::string question = describe_errand(ticket);
    const std::string heading = fmt::format("{}: {}", ticket.id, ticket.name);
    return take_answer(premises, claim, ask(question == ticket.name ? heading : heading + "\n" + question));
  };
  return {[](const Ticket&, const Context&) -> Result<std::string> { return ""; }, work};
}

std::string describe_errand(const Ticket& ticket) {
  const std::string& kind = ticket.executor.kind;
  const Strings choices = kind == "shell" ? Strings{ticket.inputs.script, ticket.executor.handler}
                          : kind == "llm" ? Strings{own_prompt(ticket), ticket.description, ticket.name}
                                          : Strings{request_of(ticket), ticket.name};
  const auto found = std::ranges::find_if(choices, [](const auto& text) { return !trim(text).empty(); });
  return found == choices.end() ? "" : std::string(trim(*found));
}

}  // namespace korun
