#include "ops/tickets/answers.hpp"

#include "tickets/transitions.hpp"

namespace korun::ops {

bool is_asking(const tickets::Ticket& ticket) {
  return !tickets::is_finished(ticket.status) && ticket.execution.state == "waiting_input";
}

bool is_for_a_person(const tickets::Ticket& ticket) {
  return ticket.status == tickets::Status::open && ticket.executor.kind == "human" && !tickets::is_for_lanes(ticket);
}

Result<tickets::Ticket> answer_ticket(const project::Caller& caller, const std::string& id, const std::string& typed) {
  const auto project = TRY(project::Project::open_initialised(caller));
  const std::string answer = printable(project->secrets().mask(std::string(trim(typed))));
  if (answer.empty()) return fail(Fault::bad_input, "the answer is empty");
  project->start_journal();
  return project->store.update(id, [&](tickets::Ticket& ticket) -> Result<> {
    const bool asked = is_asking(ticket);
    if (!asked && !is_for_a_person(ticket))
      return fail(Fault::conflict, "{} is {}, and waits for no answer", id, tickets::name_of(ticket.status));
    tickets::add_note(ticket, answer);
    if (!asked) ticket.outputs.result = {{"answer", answer}};
    tickets::WorkHistory history = tickets::WorkHistory::of(ticket);
    tickets::set_next_status(ticket, history, asked ? tickets::NextStatus::queued : tickets::NextStatus::done, "");
    history.store_in(ticket);
    return {};
  });
}

}  // namespace korun::ops
