// planfile's ways to read tickets.
#include "ops/operation_list.hpp"
#include "ops/tickets/ticket_edits.hpp"
#include "ops/tickets/ticket_table.hpp"

namespace korun::ops {
namespace {

struct TicketListArguments {
  tickets::TicketFilter filter;
  std::string status;
  std::optional<int> offset;
  std::optional<int> limit;

  Parameters parameters() {
    return {{"sprint", &filter.sprint, "-s,--sprint", "A sprint, or all"},
            {"status", &status, "--status", "Only tickets with this status"},
            {"source", &filter.source, "--source", "Only tickets filed by this tool"},
            {"labels", &filter.labels, "-l,--label", "Only tickets with this label; repeat it to allow others"},
            {"files", &filter.files, "--files", "Only tickets with a file that matches this glob; repeatable"},
            {"priority", &filter.priority, "", "Only tickets with this priority"},
            {"offset", &offset, "", "Skip this many"},
            {"limit", &limit, "", "At most this many"}};
  }

  Result<OperationResult> run(const OperationCall& call) {
    TRY(filter_by_status(filter, status));
    filter.priority = lower(filter.priority);
    const tickets::Store store = store_near(call.caller);
    if (offset || limit) {
      const auto tickets = TRY(store.list(filter));
      for (const auto& ticket :
           tickets | std::views::drop(offset.value_or(0)) | std::views::take(limit.value_or(INT_MAX)))
        filter.ids.push_back(ticket.id);
      if (filter.ids.empty()) return records_result(call, Json::array());
    }
    if (call.format == "yaml") return records_result(call, TRY(store.list_records(filter)));
    OperationResult result;
    if (call.wants_json()) {
      result.json_text = TRY(store.list_json(filter));
    } else {
      result.text = ticket_table(TRY(store.list(filter)), call.layout.width);
    }
    return result;
  }
};

struct TicketNextArguments {
  std::string sprint = "current";
  std::string queue;
  bool debug = false;

  Parameters parameters() {
    return {sprint_parameter(&sprint),
            {"queue", &queue, "--queue", "Only tickets in this queue"},
            {"debug", &debug, "--debug", "List the ready tickets, and why each other one waits"}};
  }

  Result<OperationResult> explain(const tickets::Store& store) const {
    Strings ready;
    for (const auto& ticket : TRY(store.ready(sprint, queue))) ready.push_back(ticket.id);
    Json skipped = Json::array();
    std::string text = fmt::format("selected: {}\nservable ({}): {}\n", ready.empty() ? "None" : ready[0], ready.size(),
                                   join(ready, ", "));
    for (const auto& [id, reason] : TRY(store.held_back(sprint, queue))) {
      skipped.push_back({{"id", id}, {"reason", reason}});
      text += fmt::format("  {} skipped: {}\n", id, reason);
    }
    return OperationResult{
        {{"selected", ready.empty() ? Json() : Json(ready[0])}, {"servable", ready}, {"skipped", skipped}},
        printable(text)};
  }

  Result<OperationResult> run(const OperationCall& call) const {
    const tickets::Store store = store_near(call.caller);
    if (debug) return explain(store);
    const std::vector<tickets::Ticket> ready = TRY(store.ready(sprint, queue, 1));
    if (ready.empty()) return OperationResult{.text = "No runnable ticket found.\n"};
    Json record = TRY(store.get_record(ready[0].id));
    // planfile's command prints the bare record.
    if (call.face == Face::cli) {
      for (const char* key : {"blocker_states", "resolved_blockers"}) record.erase(key);
    }
    return records_result(call, std::move(record));
  }
};

struct TicketShowArguments {
  std::string id;

  Parameters parameters() { return {ticket_id_parameter(&id)}; }

  Result<OperationResult> run(const OperationCall& call) const {
    return records_result(call, TRY(store_near(call.caller).get_record(id)));
  }
};

}  // namespace

Operations ticket_reading_operations() {
  return {
      {.name = "ticket.list",
       .help = "List tickets",
       .make_arguments = arguments_of<TicketListArguments>,
       .impact = Impact::reads,
       .formats = {"table", "json", "yaml"},
       .endpoints = {on_cli(Subject::tickets, "ticket list"), on_http("GET", "/tickets"),
                     on_api("planfile.tickets", "list",
                            {.defaults = {{"status", "open"}}, .wrapper = "tickets", .ignores_unknown_keys = true})}},
      {.name = "ticket.next",
       .help = "Show the ticket that would be worked next",
       .make_arguments = arguments_of<TicketNextArguments>,
       .impact = Impact::reads,
       .formats = {"yaml", "json"},
       .endpoints = {on_cli(Subject::tickets, "ticket next"), on_http("GET", "/tickets/next")}},
      {.name = "ticket.show",
       .help = "Show one ticket in full, with its notes, its history and the state of its blockers",
       .make_arguments = arguments_of<TicketShowArguments>,
       .impact = Impact::reads,
       .formats = {"yaml", "json"},
       .endpoints = {on_cli(Subject::tickets, "ticket show"), on_http("GET", "/tickets/{id}"),
                     on_mcp("koru_show_ticket", {.renames = {{"id", "ticket_id"}}})}}};
}

}  // namespace korun::ops
