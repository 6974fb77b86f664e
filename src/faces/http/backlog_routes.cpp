// koru's routes that order the queue, and answer for a person.
#include "faces/http/routes.hpp"
#include "ops/tickets/queue_order.hpp"
#include "ops/tickets/ticket_edits.hpp"
#include "run/queue/discovery.hpp"
#include "tickets/transitions.hpp"

namespace korun::http {
namespace {

Result<WebResponse> serve_reorder(const RouteCall& call) {
  const std::string direction = lower(call.text("direction"));
  if (direction != "up" && direction != "down") return fail(Fault::bad_input, "the direction must be up or down");
  const auto [changed, position, reason] = TRY(
      ops::shift_in_queue(call.caller, call.text("ticket_id"), direction == "up" ? ops::Shift::up : ops::Shift::down));
  return json_reply({{"ok", true},
                     {"ticket_id", call.text("ticket_id")},
                     {"changed", changed},
                     {"position", position},
                     {"reason", reason}});
}

Result<> settle_waiting_ticket(const RouteCall& call, const std::string& id) {
  const tickets::Ticket ticket = TRY(ops::store_near(call.caller).get(id));
  if (ticket.execution.state != "waiting_input" || tickets::is_finished(ticket.status))
    return fail("it does not wait for input");
  if (lower(call.text("action")) == "approve")
    return ops::complete_ticket(call.caller, id, {.note = call.text("reason")});
  TRY(ops::edit_ticket(call.caller, id, [&](tickets::Ticket& each) {
    tickets::mark_blocked(each, call.text("reason").empty() ? "rejected in the dashboard" : call.text("reason"));
    return Result<>();
  }));
  return {};
}

Result<WebResponse> serve_bulk_answer(const RouteCall& call) {
  const std::string action = lower(call.text("action"));
  if (action != "approve" && action != "reject") return fail(Fault::bad_input, "the action must be approve or reject");
  Json applied = Json::array();
  bool any = false;
  for (const auto& id : call.list("ticket_ids")) {
    const auto done = settle_waiting_ticket(call, id);
    any = any || done;
    applied.push_back(
        {{"id", id}, {"ok", done.has_value()}, {"action", action}, {"stderr", done ? "" : done.error().message}});
  }
  Json reply = {{"ok", any}, {"action", action}, {"requested", call.list("ticket_ids")}, {"applied", applied}};
  if (!any) reply["error"] = "no ticket was changed; `applied` says why";
  return json_reply(reply, any ? 200 : 400);
}

Result<WebResponse> serve_discovery(const RouteCall& call) {
  const auto project = TRY(project::Project::open_initialised(call.caller));
  project->start_journal();
  const bool filed = TRY(queue::file_discovery_ticket(project->store, "default", project->context));
  return text_reply(filed ? "The discovery ticket is filed.\n" : "There is a recent discovery ticket already.\n");
}

}  // namespace

Routes backlog_routes() {
  using Type = RouteParameter::Type;
  const RouteParameter id{"ticket_id", Type::text, true};
  return {{"POST",
           "/api/tickets/reorder",
           "Move a ready ticket up or down past one that is as urgent",
           {id, {"direction", Type::text, true}},
           serve_reorder},
          {"POST",
           "/api/tickets/waiting-input/bulk",
           "Close (approve) or block (reject) tickets that wait for input",
           {{"action", Type::text, true}, {"ticket_ids", Type::list, true}, {"reason"}},
           serve_bulk_answer},
          {"GET",
           "/llm/prompt/create-ticket-for-project",
           "Go to the board",
           {},
           [](const RouteCall&) { return WebResponse{.status = 303, .headers = {{"Location", "/#/board"}}}; }},
          {"GET",
           "/llm/action/create-ticket-for-project",
           "File the ticket that asks an agent what is left to do",
           {},
           serve_discovery,
           Route::Token::always}};
}

}  // namespace korun::http
