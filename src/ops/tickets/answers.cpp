#include "ops/tickets/answers.hpp"

#include "tickets/transitions.hpp"

namespace korun {

bool is_asking(const Ticket& ticket) {
  return !is_finished(ticket.status) && ticket.execution.state == "waiting_input";
}

bool is_for_a_person(const Ticket& ticket) {
  return ticket.status == Status::open && ticket.executor.kind == "human" && !is_for_lanes(ticket);
}

Result<Ticket> answer_ticket(const Caller& caller, const std::string& id, const std::string& typed) {
  const auto project = TRY(Project::open_initialised(caller));
  const std::string answer = printable(project->secrets().mask(std::string(trim(typed))));
  if (answer.empty()) return fail(Fault::bad_input, "the answer is empty");
  project->start_journal();
  return project->store.update(id, [&](Ticket& ticket) -> Result<> {
    const bool asked = is_asking(ticket);
    if (!asked && !is_for_a_person(ticket))
      return fail(Fault::conflict, "{} is {}, and waits for no answer", id, name_of(ticket.status));
    add_note(ticket, answer);
    if (!asked) ticket.outputs.result = {{"answer", answer}};
    WorkHistory history = WorkHistory::of(ticket);
    set_next_status(ticket, history, asked ? NextStatus::queued : NextStatus::done, "");
    history.store_in(ticket);
    return {};
  });
}

}  // namespace korun
