// planfile's routes for tickets.
#include "faces/http/routes.hpp"
#include "ops/tickets/ticket_edits.hpp"
#include "tickets/fields.hpp"
#include "tickets/record.hpp"
#include "tickets/store/transaction.hpp"

namespace korun {
namespace {

using Takes = RouteParameter::Type;
using TicketChange = std::function<Result<>(const RouteCall&, const std::string& id)>;

const Strings ticket_blocks = {"executor", "execution", "inputs", "outputs", "source"};
const Strings ticket_lists = {"labels", "files", "blocked_by", "acceptance_criteria"};

std::vector<RouteParameter> with_ticket_fields(std::vector<RouteParameter> parameters) {
  append(parameters, {{"priority"}, {"description"}});
  for (const auto& name : ticket_lists) parameters.push_back({name, Takes::list});
  for (const auto& name : ticket_blocks) parameters.push_back({name, Takes::map});
  return parameters;
}

std::string sprint_asked_for(const RouteCall& call) { return call.input.value("sprint", "current"); }

Result<WebResponse> list_planfile_tickets(const RouteCall& call) {
  TicketFilter filter{.sprint = sprint_asked_for(call), .source = call.text("source")};
  TRY(filter_by_status(filter, call.text("status")));
  filter.priority = lower(call.text("priority"));
  const Store store = store_near(call.caller);
  if (call.input.contains("offset") || call.input.contains("limit")) {
    const auto tickets = TRY(store.list(filter));
    const std::size_t offset = call.count("offset", 0);
    for (std::size_t at = offset; at < std::min(tickets.size(), offset + call.count("limit", INT_MAX)); ++at)
      filter.ids.push_back(tickets[at].id);
    if (filter.ids.empty()) return json_reply(Json::array());
  }
  return text_reply(TRY(store.list_json(filter)), "application/json");
}

Result<WebResponse> next_planfile_ticket(const RouteCall& call) {
  const Store store = store_near(call.caller);
  const auto ready = TRY(store.ready(sprint_asked_for(call), call.text("queue"), 1));
  return compact_reply(ready.empty() ? Json() : TRY(store.get_record(ready[0].id)));
}

Result<WebResponse> create_planfile_ticket(TicketNews& news, const RouteCall& call) {
  Json record = {{"source", {{"tool", "planfile-api"}}}};
  for (const auto& each : with_ticket_fields({{"name"}})) {
    if (call.input.contains(each.name)) record[each.name] = call.input[each.name];
  }
  Ticket ticket = ticket_from(record, "", sprint_asked_for(call));
  for (const char* block : {"executor", "inputs"}) {
    if (record.contains(block)) ticket.other_keys[block] = record[block];
  }
  if (!call.text("dedupe_key").empty()) ticket.labels.push_back("dedupe:" + call.text("dedupe_key"));
  const std::string asked_at = iso_time(now());
  const Json made = TRY(news.make_change("ticket.changed", "create", "", [&]() -> Result<std::string> {
    ticket = TRY(create_ticket(call.caller, ticket));
    return ticket.id;
  }));
  WebResponse reply = compact_reply(made);
  if (ticket.created_at >= asked_at) reply.status = 201;
  return reply;
}

// The keys of a block are laid over those that it has.
Result<> lay_over(Ticket& ticket, const Json& input) {
  const auto fields = fields_of(ticket);
  const auto replace = [](const TicketField& place, const Json& value) {
    if (const auto* list = std::get_if<Strings*>(&place.member)) (*list)->clear();
    assign(place, value);
  };
  for (const auto& name : ticket_lists) {
    if (input.contains(name) && name != "labels")
      replace(*std::ranges::find(fields, name, &TicketField::key), input[name]);
  }
  for (const auto& block : ticket_blocks) {
    for (const auto& [key, value] : field(input, block).items()) {
      const auto is_it = [&, &name = key](const TicketField& each) { return each.block == block && each.key == name; };
      const auto* place = std::ranges::find_if(fields, is_it);
      if (place == fields.end())
        return fail(Fault::bad_input, "{}.{} cannot be changed here; edit the sprint file", block, key);
      if (!value.is_null()) replace(*place, value);
    }
  }
  return {};
}

std::vector<RouteParameter> patched_fields() {
  return with_ticket_fields({{"name"}, {"status"}, {"sprint"}, {"worker"}});
}

Result<> patch_planfile_ticket(const RouteCall& call, const std::string& id) {
  TicketChanges changes{.status = call.text("status"), .priority = call.text("priority"), .name = call.text("name")};
  const auto is_given = [&](const RouteParameter& each) { return call.input.contains(each.name); };
  if (std::ranges::none_of(patched_fields(), is_given))
    return fail(Fault::bad_input, "nothing to change: give a field such as name, status, priority or description");
  if (call.input.contains("name") && trim(changes.name).empty()) return fail(Fault::bad_input, "a ticket needs a name");
  changes.sprint = call.text("sprint");
  changes.worker = call.text("worker");
  if (call.input.contains("labels")) changes.labels = call.list("labels");
  if (call.input.contains("description")) changes.description = call.text("description");
  return update_tickets(call.caller, {id}, changes, [&](Ticket& ticket) { return lay_over(ticket, call.input); });
}

Result<> complete_planfile_ticket(const RouteCall& call, const std::string& id) {
  const TicketResult outcome{call.text("note"), call.list("artifacts"), field(call.input, "result"),
                             call.text("assigned_to")};
  return complete_ticket(call.caller, id, outcome);
}

TicketChange by_editing(const std::function<Result<>(Ticket&, const RouteCall&)>& edit) {
  return [edit](const RouteCall& call, const std::string& id) -> Result<> {
    TRY(edit_ticket(call.caller, id, [&](Ticket& ticket) { return edit(ticket, call); }));
    return {};
  };
}

Result<Json> change_planfile_ticket(TicketNews& news, const RouteCall& call, const std::string& action,
                                    const TicketChange& change) {
  const bool is_edit = action == "update" || action == "delete" || action == "move";
  const std::string id = call.text("id");
  return news.make_change(is_edit ? "ticket.changed" : "ticket.execution.changed", action, id,
                          [&]() -> Result<std::string> {
                            TRY(change(call, id));
                            return id;
                          });
}

Routes planfile_transitions(TicketNews& news) {
  const auto verb = [&news](const std::string& name, std::string summary, std::vector<RouteParameter> parameters,
                            const TicketChange& change) {
    const auto answer = [&news, name, change](const RouteCall& call) -> Result<WebResponse> {
      return compact_reply(TRY(change_planfile_ticket(news, call, replace_all(name, "-", "_"), change)));
    };
    return Route{"POST", "/tickets/{id}/" + name, std::move(summary), std::move(parameters), answer};
  };
  const RouteParameter holder{"assigned_to"};
  return {
      verb("claim", "Take a ticket", {holder, {"lease_seconds", Takes::integer}},
           by_editing([](Ticket& ticket, const RouteCall& call) {
             return mark_claimed(ticket, call.text("assigned_to"),
                                 std::chrono::seconds(call.count("lease_seconds", 0)));
           })),
      verb("start", "Mark it as in progress", {holder},
           [](const RouteCall& call, const std::string& id) {
             return start_ticket(call.caller, id, call.text("assigned_to"));
           }),
      verb("done", "Mark it as done; a lane's ticket must pass the gates", {holder}, complete_planfile_ticket),
      verb("complete", "The same, with what came of it",
           {holder, {"note"}, {"result", Takes::any}, {"artifacts", Takes::list}}, complete_planfile_ticket),
      verb("fail", "Record a failed attempt", {holder, {"error", Takes::text, true}},
           by_editing([](Ticket& ticket, const RouteCall& call) {
             return mark_failed(ticket, call.text("error"), call.text("assigned_to"));
           })),
      verb("input-required", "Make it wait for a person", {{"prompt", Takes::text, true}, {"env_keys", Takes::list}},
           by_editing([](Ticket& ticket, const RouteCall& call) {
             return mark_waiting(ticket, call.text("prompt"), call.list("env_keys"), "");
           })),
      verb("ready", "Open one that waits, is blocked or is claimed", {{"note"}},
           by_editing([](Ticket& ticket, const RouteCall& call) { return mark_ready(ticket, call.text("note")); })),
      verb("block", "Mark it as blocked", {{"reason"}}, by_editing([](Ticket& ticket, const RouteCall& call) {
             mark_blocked(ticket, call.text("reason"));
             return Result<>();
           }))};
}

}  // namespace

Routes planfile_routes(const Serving& serving) {
  TicketNews& news = serving.news;
  const auto show = [](const RouteCall& call) -> Result<WebResponse> {
    return compact_reply(TRY(store_near(call.caller).get_record(call.text("id"))));
  };
  const auto patch = [&news](const RouteCall& call) -> Result<WebResponse> {
    return compact_reply(TRY(change_planfile_ticket(news, call, "update", patch_planfile_ticket)));
  };
  const auto remove = [&news](const RouteCall& call) -> Result<WebResponse> {
    TRY(change_planfile_ticket(news, call, "delete", [](const RouteCall& each, const std::string& id) -> Result<> {
      return TRY(delete_tickets(each.caller, {id})).empty() ? no_such_ticket(id) : Result<>();
    }));
    return WebResponse{204};
  };
  const auto move = [&news](const RouteCall& call) -> Result<WebResponse> {
    if (call.text("to_sprint").empty()) return fail(Fault::bad_input, "to_sprint must name a sprint");
    TRY(change_planfile_ticket(news, call, "move", [](const RouteCall& each, const std::string& id) {
      return update_tickets(each.caller, {id}, {.sprint = each.text("to_sprint")});
    }));
    return json_reply({{"moved", call.text("id")}, {"to", call.text("to_sprint")}});
  };
  Routes routes = {
      {"GET",
       "/tickets",
       "List tickets",
       {{"sprint"}, {"status"}, {"priority"}, {"source"}, {"offset", Takes::integer}, {"limit", Takes::integer}},
       list_planfile_tickets},
      {"POST", "/tickets", "Make a ticket",
       with_ticket_fields({{"name", Takes::text, true}, {"sprint"}, {"dedupe_key"}}),
       std::bind_front(create_planfile_ticket, std::ref(news))},
      {"GET", "/tickets/next", "The ticket that would be worked next", {{"sprint"}, {"queue"}}, next_planfile_ticket},
      {"GET", "/tickets/{id}", "One ticket", {}, show},
      {"PATCH", "/tickets/{id}", "Change a ticket", patched_fields(), patch},
      {"DELETE", "/tickets/{id}", "Delete a ticket", {}, remove},
      {"POST", "/tickets/{id}/move", "Move it to another sprint", {{"to_sprint", Takes::text, true}}, move}};
  append(routes, planfile_transitions(news));
  return routes;
}

}  // namespace korun
