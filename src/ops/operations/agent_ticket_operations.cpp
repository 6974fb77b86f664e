// What an agent outside korun may do with tickets.
#include "ops/operation_list.hpp"
#include "ops/tickets/agent_tickets.hpp"
#include "tickets/wording.hpp"

namespace korun::ops {
namespace {

const Strings agent_priorities = {"critical", "high", "normal", "low"};
const Strings agent_statuses = {"open", "in_progress", "review", "blocked", "done", "canceled"};

Json ticket_in_short(const tickets::Ticket& ticket) {
  return {{"id", ticket.id},
          {"title", ticket.name},
          {"status", tickets::name_of(ticket.status)},
          {"queue", ticket.execution.queue},
          {"priority", ticket.priority},
          {"files", ticket.files},
          {"executor_kind", ticket.executor.kind}};
}

struct AgentListArguments {
  std::string queue;
  std::string status = "open";

  Parameters parameters() {
    Strings statuses = agent_statuses;
    statuses.emplace_back("all");
    return {{"queue_name", &queue, "", "Only tickets in this queue"},
            {"status", &status, "", "Only tickets with this status", statuses}};
  }

  Result<OperationResult> run(const OperationCall& call) const {
    const tickets::Store store = store_near(call.caller);
    if (!store.initialised()) TRY(project::Project::open_initialised(call.caller));
    tickets::TicketFilter filter{.hides_fixtures = true};
    TRY(filter_by_status(filter, status));
    Json tickets = Json::array();
    for (const auto& ticket : TRY(store.list(filter))) {
      if (queue.empty() || ticket.execution.queue == queue) tickets.push_back(ticket_in_short(ticket));
    }
    return OperationResult{{{"tickets", std::move(tickets)}}};
  }
};

struct AgentCreateArguments {
  tickets::Ticket ticket{.priority = "normal", .execution = {.queue = "default"}};

  Parameters parameters() {
    return {{"title", &ticket.name, "", "Its title", {}, true},
            {"description", &ticket.description, "", "What to do"},
            {"acceptance_criteria", &ticket.acceptance_criteria, "", "What must hold once it is done"},
            {"files", &ticket.files, "", "The files that it concerns"},
            {"labels", &ticket.labels, "", "Its labels"},
            {"blocked_by", &ticket.blocked_by, "", "Tickets that must be finished first"},
            {"priority", &ticket.priority, "", "How urgent it is", agent_priorities},
            {"queue_name", &ticket.execution.queue, "", "Its queue"}};
  }

  Result<OperationResult> run(const OperationCall& call) const {
    const tickets::Ticket filed = TRY(file_for_agent(call.caller, ticket));
    return OperationResult{ticket_in_short(filed)};
  }
};

struct AgentUpdateArguments {
  std::string id;
  std::string actor;
  std::string question;
  TicketChanges changes;

  Parameters parameters() {
    return {{"ticket_id", &id, "", "Such as PLF-001", {}, true},
            {"status", &changes.status, "", "Its new status", agent_statuses},
            {"actor", &actor, "", "Who you are; in_progress and done are refused if another holds the ticket"},
            {"note", &changes.note, "", "A note to add"},
            {"question", &question, "", "Makes the ticket wait for a person's answer"},
            {"title", &changes.name, "", "Its new title"},
            {"description", &changes.description, "", "Its new description"},
            {"priority", &changes.priority, "", "Its new priority", agent_priorities},
            {"add_labels", &changes.add_labels, "", "Labels to add"},
            {"remove_labels", &changes.remove_labels, "", "Labels to remove"}};
  }

  Result<OperationResult> run(const OperationCall& call) const {
    const tickets::Ticket ticket = TRY(change_for_agent(call.caller, id, changes, actor, question));
    OperationResult result{ticket_in_short(ticket)};
    if (changes.status == "done") result.json["receipt"] = ticket.outputs.result;
    return result;
  }
};

struct EditScopeArguments {
  std::string id;
  Strings wanted;
  int most = 0;

  Parameters parameters() {
    return {{"ticket_id", &id, "", "Such as PLF-001", {}, true},
            {"files_scope", &wanted, "", "Only these files"},
            {.name = "max_edits", .member = &most, .help = "At most this many", .minimum = 1}};
  }

  Result<OperationResult> run(const OperationCall& call) const {
    const auto project = TRY(project::Project::open_initialised(call.caller));
    const tickets::Ticket ticket = TRY(project->store.get(id));
    Strings files;
    Json edits = Json::array();
    for (const auto& [path, exists, lines] : TRY(files_in_scope(*project, ticket, wanted))) {
      files.push_back(path);
      Json edit = {{"file_path", path}, {"operation", exists ? "review" : "create_if_missing"}, {"exists", exists}};
      if (lines) edit["line_count"] = *lines;
      if (exists && !lines) edit["read_error"] = true;
      if (most == 0 || std::cmp_less(edits.size(), most)) edits.push_back(edit);
    }
    return OperationResult{{{"ticket_id", ticket.id},
                            {"title", ticket.name},
                            {"prompt", tickets::request_of(ticket)},
                            {"files", files},
                            {"edits", edits},
                            {"executor_kind", ticket.executor.kind}}};
  }
};

}  // namespace

Operations agent_ticket_operations() {
  return {
      {.name = "agent.list_tickets",
       .help = "List the tickets of the current sprint",
       .make_arguments = arguments_of<AgentListArguments>,
       .impact = Impact::reads,
       .endpoints = {on_mcp("koru_list_tickets"), on_api("mcp.list_tickets", "list")}},
      {.name = "agent.create_ticket",
       .help = "File a ticket for a coding agent. It cannot carry a command",
       .make_arguments = arguments_of<AgentCreateArguments>,
       .endpoints = {on_mcp("koru_create_ticket")}},
      {.name = "agent.update_ticket",
       .help = "Change a ticket. Set the status to in_progress before you edit any file for it. The status done runs "
               "the gates, and is refused while the ticket's check fails or something else has broken",
       .make_arguments = arguments_of<AgentUpdateArguments>,
       .slow = true,
       .endpoints = {on_mcp("koru_update_ticket")}},
      {.name = "agent.edit_scope",
       .help = "A ticket's task and the files that it is about, for you to edit",
       .make_arguments = arguments_of<EditScopeArguments>,
       .impact = Impact::reads,
       .endpoints = {on_mcp("koru_propose_edits")}}};
}

}  // namespace korun::ops
