// The MCP tools that read and change tickets.

#include "faces/mcp/mcp_tools.hpp"
#include "ops/runs/brief.hpp"
#include "ops/tickets/agent_tickets.hpp"
#include "tickets/wording.hpp"

namespace korun {
namespace {

Json ticket_in_short(const Ticket& ticket) {
  return {{"id", ticket.id},
          {"title", ticket.name},
          {"status", name_of(ticket.status)},
          {"queue", ticket.execution.queue},
          {"priority", ticket.priority},
          {"files", ticket.files},
          {"executor_kind", ticket.executor.kind}};
}

Result<Json> serve_brief(const ServedCall& call) {
  const auto project = TRY(Project::open(call.caller));
  if (!call.text("ticket_id").empty()) TRY(project->store.get(call.text("ticket_id")));
  const Json brief = TRY(make_brief(*project, {call.text("ticket_id"), call.text("queue_name")}));
  return call.text("format") == "json" ? brief : Json(brief_as_markdown(brief));
}

Result<Json> serve_ticket_list(const ServedCall& call) {
  const Store store = store_near(call.caller);
  if (!store.initialised()) TRY(Project::open_initialised(call.caller));
  TicketFilter filter{.hides_fixtures = true};
  TRY(filter_by_status(filter, call.text("status")));
  const std::string queue = call.text("queue_name");
  Json result = {{"tickets", Json::array()}};
  for (const auto& ticket : TRY(store.list(filter))) {
    if (queue.empty() || ticket.execution.queue == queue) result["tickets"].push_back(ticket_in_short(ticket));
  }
  return result;
}

Result<Json> serve_ticket(const ServedCall& call) { return store_near(call.caller).get_record(call.text("ticket_id")); }

Result<Json> serve_new_ticket(const ServedCall& call) {
  const Ticket wanted{.name = call.text("title"),
                      .priority = call.text("priority"),
                      .description = call.text("description"),
                      .acceptance_criteria = call.list("acceptance_criteria"),
                      .labels = call.list("labels"),
                      .blocked_by = call.list("blocked_by"),
                      .files = call.list("files"),
                      .execution = {.queue = call.text("queue_name")}};
  return ticket_in_short(TRY(file_for_agent(call.caller, wanted)));
}

Result<Json> serve_ticket_change(const ServedCall& call) {
  TicketChanges changes{.status = call.text("status"),
                        .priority = call.text("priority"),
                        .name = call.text("title"),
                        .note = call.text("note"),
                        .add_labels = call.list("add_labels"),
                        .remove_labels = call.list("remove_labels")};
  if (call.arguments.contains("description")) changes.description = call.text("description");
  const Ticket ticket =
      TRY(change_for_agent(call.caller, call.text("ticket_id"), changes, call.text("actor"), call.text("question")));
  Json result = ticket_in_short(ticket);
  if (changes.status == "done") result["receipt"] = ticket.outputs.result;
  return result;
}

Result<Json> serve_edit_scope(const ServedCall& call) {
  const auto project = TRY(Project::open_initialised(call.caller));
  const Ticket ticket = TRY(project->store.get(call.text("ticket_id")));
  const double most = number_at(call.arguments, "max_edits");
  Strings files;
  Json edits = Json::array();
  for (const auto& [path, exists, lines] : TRY(files_in_scope(*project, ticket, call.list("files_scope")))) {
    files.push_back(path);
    Json edit = {{"file_path", path}, {"operation", exists ? "review" : "create_if_missing"}, {"exists", exists}};
    if (lines) edit["line_count"] = *lines;
    if (exists && !lines) edit["read_error"] = true;
    if (most == 0 || static_cast<double>(edits.size()) < most) edits.push_back(edit);
  }
  return Json{{"ticket_id", ticket.id}, {"title", ticket.name}, {"prompt", request_of(ticket)},
              {"files", files},         {"edits", edits},       {"executor_kind", ticket.executor.kind}};
}

}  // namespace

ToolHandlers ticket_tool_handlers() {
  return {{"koru_brief", serve_brief},
          {"koru_list_tickets", serve_ticket_list},
          {"koru_show_ticket", serve_ticket},
          {"koru_create_ticket", serve_new_ticket},
          {"koru_update_ticket", serve_ticket_change},
          {"koru_propose_edits", serve_edit_scope}};
}

}  // namespace korun
