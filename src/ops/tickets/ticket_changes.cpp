#include "ops/tickets/ticket_changes.hpp"

#include "tickets/lifecycle.hpp"
#include "tickets/transitions.hpp"
#include "util/core/pattern.hpp"
#include "verify/baseline.hpp"

namespace korun::ops {
namespace {

Result<> set_worker(tickets::Ticket& ticket, const std::string& worker) {
  std::string& kind = ticket.executor.kind;
  if (worker != "agent" && worker != "human")
    return fail(Fault::bad_input, "the worker must be agent or human, not '{}'", worker);
  if (kind != "human" && kind != "agent" && kind != "llm")
    return fail(Fault::bad_input, "{} is a {} ticket, which korun runs itself, so it has no worker", ticket.id, kind);
  if (worker == "human") {
    kind = "human";
    std::erase(ticket.labels, "llm-ready");
  } else if (kind == "human") {
    add_missing(ticket.labels, {"llm-ready"});
  } else if (!tickets::is_for_lanes(ticket)) {
    ticket.inputs.expect_files_changed = true;
  }
  return {};
}

void set_verify_command(tickets::Ticket& ticket, const std::string& command) {
  ticket.inputs.verify_command.clear();
  ticket.inputs.verify_profile.clear();
  if (ticket.source.context.is_object()) ticket.source.context.erase("verify");
  if (!trim(command).empty()) ticket.source.context["verify"] = command;
  if (ticket.status == tickets::Status::blocked && ticket.execution.last_error.starts_with(verify::bad_verify_mark))
    tickets::mark_reopened(ticket);
}

void change_wording(tickets::Ticket& ticket, const TicketChanges& changes) {
  if (!changes.name.empty()) tickets::set_title(ticket, as_title(changes.name));
  if (changes.description) tickets::set_description(ticket, *changes.description);
  if (changes.prompt) tickets::set_prompt(ticket, *changes.prompt);
  tickets::add_note(ticket, changes.note);
}

void change_labels(tickets::Ticket& ticket, const TicketChanges& changes) {
  if (changes.labels) ticket.labels.clear();
  add_missing(ticket.labels, changes.labels.value_or(Strings()));
  add_missing(ticket.labels, changes.add_labels);
  std::erase_if(ticket.labels, [&](const std::string& label) { return has(changes.remove_labels, label); });
}

}  // namespace

Result<> apply_ticket_changes(tickets::Ticket& ticket, const TicketChanges& changes) {
  if (!changes.name.empty() && trim(changes.name).empty()) return fail(Fault::bad_input, "a ticket needs a name");
  const bool stays_with_lanes =
      tickets::is_for_lanes(ticket) && !(ticket.executor.kind == "human" && has(changes.remove_labels, "llm-ready"));
  change_wording(ticket, changes);
  change_labels(ticket, changes);
  if (changes.files) ticket.files = *changes.files;
  if (changes.verify) set_verify_command(ticket, *changes.verify);
  if (stays_with_lanes || !changes.worker.empty())
    TRY(set_worker(ticket, changes.worker.empty() ? "agent" : changes.worker));
  if (!changes.status.empty()) TRY(tickets::mark_status(ticket, TRY(status_named(changes.status))));
  if (lower(trim(changes.status)) == "failed") ticket.execution.state = "failed";
  if (!changes.priority.empty()) ticket.priority = lower(changes.priority);
  if (!changes.queue.empty()) ticket.execution.queue = changes.queue;
  return {};
}

Result<tickets::Status> status_named(const std::string& word) {
  if (lower(trim(word)) == "failed") return tickets::Status::blocked;
  if (const auto status = tickets::parse_status(word)) return *status;
  return fail(Fault::bad_input, "there is no status '{}'; use open, in_progress, review, done, blocked or canceled",
              word);
}

std::string as_title(std::string_view text) {
  static const Pattern line_break(R"(\s*[\r\n]\s*)");
  return line_break.replace_all(trim(text), " ");
}

Strings ticket_files(const project::Caller& caller, const Strings& names) {
  const Path project = tickets::find_project(caller.folder).value_or(caller.folder);
  Strings files;
  for (const auto& name : names) {
    if (!name.empty()) add_missing(files, {(caller.folder / name).lexically_normal().lexically_relative(project)});
  }
  return files;
}

}  // namespace korun::ops
