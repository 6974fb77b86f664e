// planfile's ways to make, change and remove a ticket.
#include "ops/operation_list.hpp"
#include "ops/tickets/ticket_blocks.hpp"
#include "ops/tickets/ticket_edits.hpp"
#include "tickets/record.hpp"
#include "tickets/store/transaction.hpp"
#include "util/core/pattern.hpp"

namespace korun::ops {
namespace {

struct TicketCreateArguments {
  std::string name;
  std::string priority = "normal";
  std::string sprint = "current";
  std::string source_tool = "human";
  std::string description;
  std::string dedupe_key;
  Strings labels, files, blocked_by, criteria, integrations;
  TicketBlocks blocks;
  bool force = false;

  Parameters parameters() {
    Parameters all = {
        {"name", &name, "name", "Its name", {}, true},
        {"priority", &priority, "-p,--priority", "critical, high, normal or low"},
        sprint_parameter(&sprint),
        {"source_tool", &source_tool, "--source", "The tool that files it"},
        {"labels", &labels, "-l,--label", "A label; repeatable"},
        {"description", &description, "-d,--description", "Its description"},
        {"files", &files, "--files", "A file that it concerns; repeatable"},
        {"integrations", &integrations, "-i,--integration", "A tracker to note for `planfile sync`; repeatable"},
        {"force", &force, "--force", "Allow text that looks like a <placeholder>"},
        {"blocked_by", &blocked_by, "", "Tickets that must be finished first"},
        {"acceptance_criteria", &criteria, "", "What must hold once it is done"},
        {"dedupe_key", &dedupe_key, "", "Make none if an unfinished ticket has this key"}};
    append(all, blocks.parameters());
    return all;
  }

  tickets::Ticket wanted() const {
    Json record = {{"name", name},
                   {"priority", lower(priority)},
                   {"labels", labels},
                   {"description", description},
                   {"files", files},
                   {"acceptance_criteria", criteria},
                   {"blocked_by", blocked_by},
                   {"source", {{"tool", source_tool}}}};
    record.update(blocks.given());
    tickets::Ticket ticket = tickets::ticket_from(record, "", sprint);
    // These two may have keys that korun does not know.
    for (const char* block : {"executor", "inputs"}) {
      if (record.contains(block)) ticket.other_keys[block] = record[block];
    }
    if (!integrations.empty()) ticket.other_keys["integration"] = integrations;
    if (!dedupe_key.empty()) ticket.labels.push_back("dedupe:" + dedupe_key);
    return ticket;
  }

  Result<OperationResult> run(const OperationCall& call) const {
    static const Pattern placeholder(R"(<[a-z][a-z0-9_+-]*(\s+[a-z0-9_+-]+)*>)");
    for (const auto* text : {&name, &description}) {
      if (const auto found = placeholder.find(*text); found && !force)
        return fail(Fault::bad_input, "{} looks like an unfilled placeholder. Fill it in, or add --force.",
                    (*found)[0]);
    }
    const std::string asked_at = iso_time(now());
    const tickets::Ticket made = TRY(create_ticket(call.caller, wanted()));
    auto result = TRY(changed_ticket_result(call, made.id, fmt::format("Created {}: {}", made.id, made.name)));
    result.created = made.created_at >= asked_at;
    return result;
  }
};

struct TicketUpdateArguments {
  std::string id;
  std::optional<std::string> name;
  TicketChanges changes;
  std::optional<Strings> blocked_by, criteria;
  TicketBlocks blocks;

  Parameters parameters() {
    Parameters all = {
        ticket_id_parameter(&id),
        {"status", &changes.status, "--status", "Its new status"},
        {"priority", &changes.priority, "-p,--priority", "Its new priority"},
        {"name", &name, "--name", "Its new name"},
        {"description", &changes.description, "-d,--description", "Its new description"},
        {"prompt", &changes.prompt, "--prompt", "Its new prompt, where that is not the description"},
        {"verify", &changes.verify, "--verify", "Its new verify command; '' for none"},
        {"files", &changes.files, "--files", "A file, in place of the old ones; repeatable, or '' for none"},
        {"labels", &changes.labels, "-l,--label", "A label, in place of the old ones; repeatable, or '' for none"},
        {"add_labels", &changes.add_labels, "--add-label", "A label to add; repeatable"},
        {"remove_labels", &changes.remove_labels, "--remove-label", "A label to remove; repeatable"},
        {"worker", &changes.worker, "--worker", "Who works it", {"agent", "human"}},
        {"note", &changes.note, "-n,--note", "A note to add"},
        {"sprint", &changes.sprint, "", "Its new sprint"},
        {"blocked_by", &blocked_by, "", "In place of the old blockers"},
        {"acceptance_criteria", &criteria, "", "In place of the old criteria"}};
    append(all, blocks.parameters());
    return all;
  }

  Result<OperationResult> run(const OperationCall& call) {
    if (name == "") return fail(Fault::bad_input, "a ticket needs a name");
    changes.name = name.value_or("");
    if (changes.files) changes.files = ticket_files(call.caller, *changes.files);
    if (changes == TicketChanges() && !blocked_by && !criteria && blocks.given().empty()) {
      if (call.face == Face::cli) return fail("No updates specified.");
      return fail(Fault::bad_input, "nothing to change: give a field such as name, status, priority or description");
    }
    TRY(update_tickets(call.caller, {id}, changes, [this](tickets::Ticket& ticket) {
      if (blocked_by) ticket.blocked_by = *blocked_by;
      if (criteria) ticket.acceptance_criteria = *criteria;
      return blocks.merge_into(ticket);
    }));
    return changed_ticket_result(call, id, "Updated " + id);
  }
};

struct TicketMoveArguments {
  std::string id;
  std::string sprint;

  Parameters parameters() { return {ticket_id_parameter(&id), {"to_sprint", &sprint, "sprint", "Where to", {}, true}}; }

  Result<OperationResult> run(const OperationCall& call) const {
    if (sprint.empty()) return fail(Fault::bad_input, "name the sprint to move it to");
    TRY(update_tickets(call.caller, {id}, {.sprint = sprint}));
    return OperationResult{.json = {{"moved", id}, {"to", sprint}},
                           .text = call.success(fmt::format("Moved {} → {}", id, sprint)),
                           .ticket = id};
  }
};

struct TicketDeleteArguments {
  std::string id;

  Parameters parameters() { return {ticket_id_parameter(&id)}; }

  Result<OperationResult> run(const OperationCall& call) const {
    if (TRY(delete_tickets(call.caller, {id})).empty()) return tickets::no_such_ticket(id);
    return OperationResult{.ticket = id};
  }
};

}  // namespace

Operations ticket_editing_operations() {
  return {
      {.name = "ticket.create",
       .help = "Make a ticket",
       .make_arguments = arguments_of<TicketCreateArguments>,
       .impact = Impact::needs_person,
       .endpoints = {on_cli(Subject::tickets, "ticket create"),
                     on_http("POST", "/tickets",
                             {.defaults = {{"source_tool", "planfile-api"}, {"force", true}},
                              .omits = {"source_tool", "integrations", "force"},
                              .ticket_event = "create",
                              .ignores_unknown_keys = true})}},
      {.name = "ticket.update",
       .help = "Change a ticket",
       .make_arguments = arguments_of<TicketUpdateArguments>,
       .impact = Impact::needs_person,
       .endpoints = {on_cli(Subject::tickets, "ticket update"),
                     on_http("PATCH", "/tickets/{id}", {.ticket_event = "update", .ignores_unknown_keys = true})}},
      {.name = "ticket.move",
       .help = "Move a ticket to another sprint",
       .make_arguments = arguments_of<TicketMoveArguments>,
       .endpoints = {on_cli(Subject::tickets, "ticket move"),
                     on_http("POST", "/tickets/{id}/move", {.ticket_event = "move", .ignores_unknown_keys = true})}},
      {.name = "ticket.delete",
       .help = "Delete one ticket, without asking",
       .make_arguments = arguments_of<TicketDeleteArguments>,
       .impact = Impact::needs_person,
       .endpoints = {on_http("DELETE", "/tickets/{id}", {.ticket_event = "delete", .ignores_unknown_keys = true})}}};
}

}  // namespace korun::ops
