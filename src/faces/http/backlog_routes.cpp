// koru's routes for tickets.
#include "faces/http/routes.hpp"
#include "ops/tickets/queue_order.hpp"
#include "ops/tickets/task.hpp"
#include "ops/tickets/ticket_edits.hpp"
#include "run/queue/discovery.hpp"
#include "tickets/transitions.hpp"

namespace korun {
namespace {

Result<> check_served_priority(const std::string& priority) {
  if (priority.empty() || has(split("critical high normal medium low", ' '), priority)) return {};
  return fail(Fault::bad_input, "the priority must be critical, high, normal or low");
}

Result<WebResponse> serve_new_task(TicketNews& news, const RouteCall& call) {
  const std::string kind = call.input.value("executor_kind", "agent");
  if (kind != "agent" && kind != "human")
    return fail(Fault::bad_input, "executor_kind must be agent or human; POST /tickets makes the other kinds");
  const std::string priority = lower(call.input.value("priority", "normal"));
  TRY(check_served_priority(priority));
  const std::string description(trim(call.text("description")));
  if (description.empty() && trim(call.text("title")).empty())
    return fail(Fault::bad_input, "title or description is required");
  const TaskRequest request{.text = description.empty() ? call.text("title") : description,
                            .verify = call.text("verify"),
                            .priority = priority,
                            .queue = call.text("queue_name").empty() ? "default" : call.text("queue_name"),
                            .files = call.list("files"),
                            .labels = call.list("labels"),
                            .source = "koru-dashboard",
                            .signal = call.text("signal"),
                            .dedupe_key = call.text("dedupe_key"),
                            .title = call.text("title"),
                            .for_a_person = !call.flag("for_lanes", true)};
  CreatedTask task{};
  TRY(news.make_change("ticket.changed", "create", "", [&]() -> Result<std::string> {
    task = TRY(create_task(call.caller, request));
    return task.ticket.id;
  }));
  return json_reply({{"ok", true},
                     {"ticket_id", task.ticket.id},
                     {"name", task.ticket.name},
                     {"sprint", task.ticket.sprint},
                     {"path", task.file.string()},
                     {"project", call.caller.folder.string()},
                     {"reused", task.reused}});
}

Result<TicketChanges> served_changes(const RouteCall& call) {
  TicketChanges changes{
      .priority = lower(trim(call.text("priority"))), .name = call.text("title"), .worker = call.text("worker")};
  TRY(check_served_priority(changes.priority));
  if (call.input.contains("title") && changes.name.empty()) return fail(Fault::bad_input, "a ticket needs a title");
  for (const auto& [key, text] : {std::pair{"description", &changes.description}, std::pair{"prompt", &changes.prompt},
                                  std::pair{"verify", &changes.verify}}) {
    if (call.input.contains(key)) *text = call.text(key);
  }
  if (call.input.contains("labels")) changes.labels = call.list("labels");
  if (call.input.contains("files")) changes.files = ticket_files(call.caller, call.list("files"));
  const std::string queue(trim(call.text("queue_name")));
  if (call.input.contains("queue_name")) changes.queue = queue.empty() ? "default" : queue;
  return changes;
}

// As koru lists them: the new priority and queue, and then the names of the rest.
Strings differences_between(const Ticket& before, const Ticket& after) {
  Strings found;
  for (const auto& [name, differs] : std::initializer_list<std::pair<std::string, bool>>{
           {"priority=" + after.priority, before.priority != after.priority},
           {"queue=" + after.execution.queue, before.execution.queue != after.execution.queue},
           {"title", before.name != after.name},
           {"description", before.description != after.description},
           {"prompt", own_prompt(before) != own_prompt(after)},
           {"verify", verify_command_of(before) != verify_command_of(after)},
           {"labels", before.labels != after.labels},
           {"files", before.files != after.files},
           {"worker", is_for_lanes(before) != is_for_lanes(after)}}) {
    if (differs) found.push_back(name);
  }
  return found;
}

Result<WebResponse> serve_ticket_update(TicketNews& news, const RouteCall& call) {
  const std::string id = call.text("ticket_id");
  const TicketChanges changes = TRY(served_changes(call));
  const Store store = store_near(call.caller);
  const Ticket before = TRY(store.get(id));
  TRY(news.make_change("ticket.changed", "update", id, [&]() -> Result<std::string> {
    TRY(update_tickets(call.caller, {id}, changes));
    return id;
  }));
  const Strings changed = differences_between(before, TRY(store.get(id)));
  return json_reply({{"ok", true}, {"ticket_id", id}, {"changed", !changed.empty()}, {"changes", changed}});
}

Result<WebResponse> serve_reorder(const RouteCall& call) {
  const std::string direction = lower(call.text("direction"));
  if (direction != "up" && direction != "down") return fail(Fault::bad_input, "the direction must be up or down");
  const auto [changed, position, reason] =
      TRY(shift_in_queue(call.caller, call.text("ticket_id"), direction == "up" ? Shift::up : Shift::down));
  return json_reply({{"ok", true},
                     {"ticket_id", call.text("ticket_id")},
                     {"changed", changed},
                     {"position", position},
                     {"reason", reason}});
}

Result<> settle_waiting_ticket(const RouteCall& call, const std::string& id) {
  const Ticket ticket = TRY(store_near(call.caller).get(id));
  if (ticket.execution.state != "waiting_input" || is_finished(ticket.status))
    return fail("it does not wait for input");
  if (lower(call.text("action")) == "approve") return complete_ticket(call.caller, id, {.note = call.text("reason")});
  TRY(edit_ticket(call.caller, id, [&](Ticket& each) {
    mark_blocked(each, call.text("reason").empty() ? "rejected in the dashboard" : call.text("reason"));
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
  const auto project = TRY(Project::open_initialised(call.caller));
  project->start_journal();
  const bool filed = TRY(file_discovery_ticket(project->store, "default", project->context));
  return text_reply(filed ? "The discovery ticket is filed.\n" : "There is a recent discovery ticket already.\n");
}

}  // namespace

Routes backlog_routes(const Serving& serving) {
  using Type = RouteParameter::Type;
  const RouteParameter id{"ticket_id", Type::text, true};
  return {{"POST",
           "/api/tickets/create",
           "Make a ticket as `korun task` does; with for_lanes false, one for a person",
           {{"title"},
            {"description"},
            {"priority"},
            {"queue_name"},
            {"verify"},
            {"executor_kind"},
            {"dedupe_key"},
            {"signal"},
            {"for_lanes", Type::flag},
            {"labels", Type::list},
            {"files", Type::list}},
           std::bind_front(serve_new_task, std::ref(serving.news))},
          {"POST",
           "/api/tickets/update",
           "Change what is given of a ticket; the worker is agent or human",
           {id,
            {"priority"},
            {"queue_name"},
            {"title"},
            {"description"},
            {"prompt"},
            {"verify"},
            {"worker"},
            {"labels", Type::list},
            {"files", Type::list}},
           std::bind_front(serve_ticket_update, std::ref(serving.news))},
          {"POST",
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

}  // namespace korun
