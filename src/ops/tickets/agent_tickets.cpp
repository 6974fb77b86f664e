#include "ops/tickets/agent_tickets.hpp"

#include "chat/chat_files.hpp"
#include "ops/runs/work.hpp"
#include "tickets/transitions.hpp"

namespace korun::ops {
namespace {

Result<> refuse_loosening(const TicketChanges& changes) {
  if (has(changes.add_labels, "edits-tests") || has(changes.remove_labels, "llm-ready")) {
    return fail(Fault::bad_input,
                "adding the label edits-tests or removing llm-ready loosens the verdict, so a person must do it");
  }
  if (trim(changes.note).starts_with("KORU-") || trim(changes.note).starts_with(tickets::own_note_prefix))
    return fail(Fault::bad_input, "notes that start with KORU- or {}are korun's own; reword it",
                tickets::own_note_prefix);
  return {};
}

}  // namespace

Result<> require_ready(const project::Caller& caller, const queue::QueueOptions& options) {
  const auto project = TRY(project::Project::open_initialised(caller));
  const tickets::Store store = project->store.dry();
  const tickets::Ticket ticket = TRY(store.get(options.ticket));
  const std::string& queue = options.queue;
  if (ticket.status != tickets::Status::open)
    return fail(Fault::conflict, "{} is {}, and only an open ticket can be worked", ticket.id,
                tickets::name_of(ticket.status));
  if (!queue.empty() && ticket.execution.queue != queue)
    return fail(Fault::bad_input, "{} is in the queue {}, not in {}", ticket.id, ticket.execution.queue, queue);
  for (const auto& [id, reason] : TRY(store.held_back("current", queue))) {
    if (id == ticket.id) return fail(Fault::conflict, "{} is not ready: {}", id, reason);
  }
  return {};
}

Result<tickets::Ticket> file_for_agent(const project::Caller& caller, const tickets::Ticket& ticket) {
  TRY(refuse_loosening({.add_labels = ticket.labels}));
  const auto project = TRY(project::Project::open_initialised(caller));
  const Secrets secrets = project->secrets();
  tickets::Ticket made = queue::lane_ticket(secrets.mask(ticket.name), secrets.mask(ticket.description), "koru-mcp");
  tickets::copy_description_to_prompt(made);
  made.priority = ticket.priority;
  made.execution.queue = ticket.execution.queue;
  add_missing(made.labels, ticket.labels);
  for (const auto& criterion : ticket.acceptance_criteria) made.acceptance_criteria.push_back(secrets.mask(criterion));
  for (const auto& id : ticket.blocked_by) made.blocked_by.push_back(TRY(project->store.get(id)).id);
  for (const auto& name : ticket.files) {
    const Path path = (project->folder / name).lexically_normal();
    if (!is_inside(path, project->folder)) return fail(Fault::bad_input, "{} is outside the project", name);
    made.files.push_back(path.lexically_relative(project->folder));
  }
  return create_ticket(caller, std::move(made));
}

Result<tickets::Ticket> change_for_agent(const project::Caller& caller, const std::string& id, TicketChanges changes,
                                         const std::string& holder, const std::string& question) {
  TRY(refuse_loosening(changes));
  if (changes == TicketChanges() && question.empty()) return fail(Fault::bad_input, "nothing to change was given");
  if (!changes.status.empty() && !question.empty())
    return fail(Fault::bad_input, "a question leaves the ticket open, so give it without a status");
  const auto project = TRY(project::Project::open_initialised(caller));
  // A finished ticket has no gates, so by way of canceled any ticket could be made done.
  if (const tickets::Ticket ticket = TRY(project->store.get(id));
      tickets::is_finished(ticket.status) && !changes.status.empty())
    return fail(Fault::conflict, "{0} is {1}. A person can run `korun ticket reopen {0}`.", id,
                tickets::name_of(ticket.status));
  const Secrets secrets = project->secrets();
  changes.name = secrets.mask(changes.name);
  changes.note = secrets.mask(changes.note);
  if (changes.description) changes.description = secrets.mask(*changes.description);
  // What may be refused comes first, and then the rest is not changed either.
  if (changes.status == "in_progress") TRY(start_ticket(caller, id, holder));
  if (changes.status == "done") TRY(complete_ticket(caller, id, {.holder = holder}));
  if (changes.status == "in_progress" || changes.status == "done") changes.status.clear();
  if (!question.empty())
    TRY(edit_ticket(caller, id, [&](tickets::Ticket& ticket) {
      return tickets::mark_waiting(ticket, secrets.mask(question), {}, "");
    }));
  if (changes != TicketChanges()) TRY(update_tickets(caller, {id}, changes));
  return project->store.get(id);
}

Result<queue::Settled> work_one_ticket(const project::Caller& caller, queue::QueueOptions options, bool dry) {
  TRY(require_ready(caller, options));
  options.limit = 1;
  options.jobs = 1;
  RunResult result;
  if (dry) result.settled = TRY(preview_queue(caller, options));
  if (!dry) result = TRY(run_queue(caller, {.queue = options}));
  if (result.error) return std::unexpected(*result.error);
  if (!result.settled.empty()) return result.settled.back();
  return fail(
      Fault::conflict, "{} was not worked: {}", options.ticket,
      result.spent_budget.empty() ? "another runner has it, or it is not in the current sprint" : result.spent_budget);
}

Result<std::vector<FileInScope>> files_in_scope(const project::Project& project, const tickets::Ticket& ticket,
                                                const Strings& wanted) {
  const auto readable = TRY(chat::ChatFiles::open(project));
  std::vector<FileInScope> files;
  for (const auto& path : ticket.files) {
    if (!wanted.empty() && !has(wanted, path)) continue;
    const auto text = readable->read(path);
    files.push_back({path, text || text.error().fault != Fault::missing});
    if (text) files.back().lines = split_lines(*text).size();
  }
  return files;
}

}  // namespace korun::ops
