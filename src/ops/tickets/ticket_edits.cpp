#include "ops/tickets/ticket_edits.hpp"

#include "config/state_folder.hpp"
#include "ops/tickets/completion_gate.hpp"
#include "ops/tickets/verify_check.hpp"
#include "run/queue/claim.hpp"
#include "tickets/dependencies.hpp"
#include "tickets/store/archive.hpp"

namespace korun::ops {
namespace {

void warn_of_priority(const project::Caller& caller, const std::string& priority) {
  if (priority.empty() || !caller.sink || has(split("critical high normal medium low", ' '), lower(priority))) return;
  const std::string text = fmt::format("the priority '{}' ranks below critical, high, normal and low", priority);
  caller.sink({events::Notice{text}});
}

// Tries the edit on a copy, as checking a command takes too long to do under the store's lock.
Result<> check_new_terms(const project::Caller& caller, const Strings& ids, const tickets::Store::Edit& edit) {
  const auto project = TRY(project::Project::open(caller));
  for (const auto& id : ids) {
    const tickets::Ticket before = TRY(project->store.get(id));
    tickets::Ticket after = before;
    TRY(edit(after));
    const bool same_check = tickets::verify_command_of(before) == tickets::verify_command_of(after);
    if (!same_check) TRY(check_verify_command(*project, tickets::verify_command_of(after)));
    const bool same_terms = same_check && before.inputs.verify_profile == after.inputs.verify_profile &&
                            tickets::is_for_lanes(before) == tickets::is_for_lanes(after);
    // The attempt that is under way would land by the old terms.
    if (!same_terms && after.status == tickets::Status::in_progress &&
        TRY(queue::is_claimed(config::state_folder_of(project->folder), id)))
      return fail(Fault::conflict, "{0} is being worked on. Stop that first, with `korun ticket block {0}`.", id);
  }
  return {};
}

// The unfinished ticket that has the new one's dedupe label.
Result<std::optional<tickets::Ticket>> unfinished_duplicate(tickets::Transaction& all, const tickets::Ticket& ticket) {
  const auto label = std::ranges::find_if(
      ticket.labels, [](const std::string& each) { return each.starts_with("dedupe:") && each != "dedupe:"; });
  if (label == ticket.labels.end()) return std::nullopt;
  const tickets::TicketFilter filter{.sprint = "all", .labels = {*label}};
  for (auto& other : TRY(all.list(filter))) {
    if (!tickets::is_finished(other.status)) return std::move(other);
  }
  return std::nullopt;
}

}  // namespace

tickets::Store store_near(const project::Caller& caller) {
  return {tickets::find_project(caller.folder).value_or(caller.folder), {.stop = caller.stop}};
}

Result<> edit_backlog(project::Project& project, const BacklogWork& work) {
  project.start_journal();
  const tickets::Store store = is_folder(project.folder / ".planfile") ? project.store : project.store.dry();
  return store.transact([&](tickets::Transaction& all) -> Result<> {
    TRY(work(all));
    return all.finished_any() ? tickets::archive_finished(all) : Result<>();
  });
}

Result<> edit_backlog(const project::Caller& caller, const BacklogWork& work) {
  const auto project = TRY(project::Project::open(caller));
  return edit_backlog(*project, work);
}

Result<tickets::Ticket> create_ticket(const project::Caller& caller, tickets::Ticket ticket) {
  if (trim(ticket.name).empty()) return fail(Fault::bad_input, "a ticket needs a name");
  warn_of_priority(caller, ticket.priority);
  const auto project = TRY(project::Project::open(caller));
  TRY(check_verify_command(*project, tickets::verify_command_of(ticket)));
  project->start_journal();
  if (!project->store.initialised()) TRY(project->store.initialise(ticket.sprint));
  std::optional<tickets::Ticket> duplicate;
  TRY(edit_backlog(*project, [&](tickets::Transaction& all) -> Result<> {
    duplicate = TRY(unfinished_duplicate(all, ticket));
    if (!duplicate) ticket = std::move(TRY(all.create({std::move(ticket)}))[0]);
    return {};
  }));
  if (!duplicate) return ticket;
  project->context.notice(duplicate->id + " has the same dedupe label, so no new ticket was made");
  return *std::move(duplicate);
}

Result<tickets::Ticket> edit_ticket(const project::Caller& caller, const std::string& id,
                                    const tickets::Store::Edit& edit) {
  tickets::Ticket edited;
  TRY(edit_backlog(caller, [&](tickets::Transaction& all) -> Result<> {
    edited = TRY(all.update(id, edit));
    return {};
  }));
  return edited;
}

Result<> start_ticket(const project::Caller& caller, const std::string& id, const std::string& holder) {
  const auto project = TRY(project::Project::open(caller));
  tickets::Ticket started;
  TRY(edit_backlog(*project, [&](tickets::Transaction& all) -> Result<> {
    started = TRY(all.update(id, [&](tickets::Ticket& ticket) { return tickets::mark_started(ticket, holder); }));
    return {};
  }));
  return prepare_completion_check(*project, started);
}

Result<> finish_tickets(const project::Caller& caller, const Strings& ids, const tickets::Store::Edit& edit,
                        const BacklogWork& then) {
  const auto project = TRY(project::Project::open(caller));
  std::map<std::string, Receipt> receipts;
  for (const auto& id : ids) {
    const tickets::Ticket ticket = TRY(project->store.get(id));
    // What would be refused anyway needs no gate.
    tickets::Ticket trial = ticket;
    TRY(edit(trial));
    project->start_journal();
    receipts[id] = TRY(check_completion(*project, ticket));
  }
  return edit_backlog(*project, [&](tickets::Transaction& all) -> Result<> {
    for (const auto& id : ids) {
      TRY(all.update(id, [&](tickets::Ticket& ticket) {
        // A result that someone gave stays; an earlier receipt of korun's does not.
        const Json& earlier = ticket.outputs.result;
        if (ticket.status != tickets::Status::done && (earlier.is_null() || is_receipt(earlier)))
          ticket.outputs.result = receipt_to_json(receipts[id]);
        return edit(ticket);
      }));
    }
    return then ? then(all) : Result<>();
  });
}

Result<> complete_ticket(const project::Caller& caller, const std::string& id, const tickets::TicketResult& outcome) {
  return finish_tickets(caller, {id},
                        [&](tickets::Ticket& ticket) { return tickets::mark_completed(ticket, outcome); });
}

Result<> update_tickets(const project::Caller& caller, const Strings& ids, const TicketChanges& changes,
                        const tickets::Store::Edit& further) {
  const bool finishes = !changes.status.empty() && TRY(status_named(changes.status)) == tickets::Status::done;
  warn_of_priority(caller, changes.priority);
  const tickets::Store::Edit edit = [&](tickets::Ticket& ticket) -> Result<> {
    if (further) TRY(further(ticket));
    return apply_ticket_changes(ticket, changes);
  };
  if (further || changes.verify || !changes.worker.empty()) TRY(check_new_terms(caller, ids, edit));
  const BacklogWork move = [&](tickets::Transaction& all) -> Result<> {
    for (const auto& id : changes.sprint.empty() ? Strings() : ids) TRY(all.move(id, changes.sprint));
    return {};
  };
  if (finishes) return finish_tickets(caller, ids, edit, move);
  const bool only_moves = !further && changes == TicketChanges{.sprint = changes.sprint};
  return edit_backlog(caller, [&](tickets::Transaction& all) -> Result<> {
    for (const auto& id : only_moves ? Strings() : ids) TRY(all.update(id, edit));
    return move(all);
  });
}

Result<Strings> delete_tickets(const project::Caller& caller, const Strings& ids) {
  Strings found;
  Strings freed;
  TRY(edit_backlog(caller, [&](tickets::Transaction& all) -> Result<> {
    for (const auto& id : ids) {
      if (!TRY(all.contains(id))) continue;
      TRY(all.remove(id));
      found.push_back(id);
    }
    freed = TRY(tickets::unlink_removed(all, found));
    return {};
  }));
  for (const auto& id : caller.sink ? freed : Strings())
    caller.sink({events::Notice{id + " no longer waits for what was deleted"}});
  return found;
}

Result<> filter_by_status(tickets::TicketFilter& filter, const std::string& word) {
  if (word.empty() || lower(word) == "all") return {};
  filter.status = TRY(status_named(word));
  filter.only_failed = lower(trim(word)) == "failed";
  return {};
}

}  // namespace korun::ops
