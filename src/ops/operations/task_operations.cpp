// How a person files and rewords a ticket for lanes. Over HTTP these are koru's routes, which the dashboard uses.
#include "ops/operation_list.hpp"
#include "ops/tickets/task.hpp"
#include "ops/tickets/ticket_edits.hpp"
#include "tickets/transitions.hpp"

namespace korun::ops {
namespace {

const Strings task_priorities = {"critical", "high", "normal", "medium", "low"};

struct TaskArguments {
  TaskRequest request;
  bool for_lanes = true;
  std::string executor_kind;

  Parameters parameters() {
    const Strings kinds = {"human", "shell", "api", "llm"};
    return {{"description", &request.text, "text...", "What to do"},
            {"title", &request.title, "", "In place of the description's first line"},
            {"verify", &request.verify, "--verify", "A command that fails now, and passes once it is done"},
            {"files", &request.files, "--files", "A file that it is about; repeatable"},
            {"labels", &request.labels, "-l,--label", "A label, such as edits-tests; repeatable"},
            {"priority", &request.priority, "--priority", "How urgent it is", task_priorities},
            {"sprint", &request.sprint, "--sprint", "Its sprint"},
            {"queue_name", &request.queue, "--queue-name", "Its queue"},
            {"dedupe_key", &request.dedupe_key, "--dedupe-key", "Make none if an unfinished ticket has this key"},
            {"source", &request.source, "--source-tool", "The program that files it"},
            {"signal", &request.signal, "--source-signal", "What that program saw"},
            {"for_lanes", &for_lanes, "", "If false, the ticket is for a person"},
            {"executor_kind", &executor_kind, "", "Only checked; POST /tickets makes other kinds", {"agent", "human"}},
            {"tool", &request.tool, "--tool",
             "Make it a ticket to connect this tool to the queue; see `korun tools detect`"},
            {"tool_kind", &request.tool_kind, "--tool-kind", "The executor to suggest for it", kinds},
            {"tool_registry", &request.tool_registry, "--tool-registry", "A registry file to look it up in"}};
  }

  Result<OperationResult> run(const OperationCall& call) {
    if (trim(request.text).empty()) request.text = request.title;
    if (call.face == Face::http && trim(request.text).empty())
      return fail(Fault::bad_input, "title or description is required");
    if (request.queue.empty()) request.queue = "default";
    request.for_a_person = !for_lanes;
    const auto [ticket, file, reused, needs_own_test] = TRY(create_task(call.caller, request));
    std::string text = fmt::format("koru task: ✓ {} {} in {}\n", reused ? "reused" : "created",
                                   journal::one_line(ticket.id), journal::one_line(file.native()));
    if (needs_own_test)
      text += "It has no --verify command, so it ends in review unless its change adds a test that proves it.\n";
    return OperationResult{.json = {{"ok", true},
                                    {"ticket_id", ticket.id},
                                    {"name", ticket.name},
                                    {"sprint", ticket.sprint},
                                    {"path", file.string()},
                                    {"project", call.caller.folder.string()},
                                    {"reused", reused}},
                           .text = text,
                           .ticket = ticket.id};
  }
};

// As koru lists them: the new priority and queue, and then the names of the rest.
Strings differences_between(const tickets::Ticket& before, const tickets::Ticket& after) {
  Strings found;
  for (const auto& [name, differs] : std::initializer_list<std::pair<std::string, bool>>{
           {"priority=" + after.priority, before.priority != after.priority},
           {"queue=" + after.execution.queue, before.execution.queue != after.execution.queue},
           {"title", before.name != after.name},
           {"description", before.description != after.description},
           {"prompt", tickets::own_prompt(before) != tickets::own_prompt(after)},
           {"verify", tickets::verify_command_of(before) != tickets::verify_command_of(after)},
           {"labels", before.labels != after.labels},
           {"files", before.files != after.files},
           {"worker", tickets::is_for_lanes(before) != tickets::is_for_lanes(after)}}) {
    if (differs) found.push_back(name);
  }
  return found;
}

struct TaskUpdateArguments {
  std::string id;
  std::optional<std::string> title;
  std::optional<std::string> queue;
  TicketChanges changes;

  Parameters parameters() {
    return {{"ticket_id", &id, "", "Such as PLF-001", {}, true},
            {"priority", &changes.priority, "", "Its new priority", task_priorities},
            {"queue_name", &queue, "", "Its new queue"},
            {"title", &title, "", "Its new title"},
            {"description", &changes.description, "", "Its new description"},
            {"prompt", &changes.prompt, "", "Its new prompt, where that is not the description"},
            {"verify", &changes.verify, "", "Its new verify command; empty for none"},
            {"worker", &changes.worker, "", "Who works it", {"agent", "human"}},
            {"labels", &changes.labels, "", "In place of the old labels"},
            {"files", &changes.files, "", "In place of the old files"}};
  }

  Result<OperationResult> run(const OperationCall& call) {
    if (title == "") return fail(Fault::bad_input, "a ticket needs a title");
    changes.name = title.value_or("");
    if (changes.files) changes.files = ticket_files(call.caller, *changes.files);
    if (queue) changes.queue = trim(*queue).empty() ? "default" : trim(*queue);
    const tickets::Store store = store_near(call.caller);
    const tickets::Ticket before = TRY(store.get(id));
    TRY(update_tickets(call.caller, {id}, changes));
    const Strings changed = differences_between(before, TRY(store.get(id)));
    return OperationResult{
        .json = {{"ok", true}, {"ticket_id", id}, {"changed", !changed.empty()}, {"changes", changed}}, .ticket = id};
  }
};

}  // namespace

Operations task_operations() {
  return {{.name = "task.create",
           .help = "Add a ticket for the lanes",
           .make_arguments = arguments_of<TaskArguments>,
           .impact = Impact::needs_person,
           .endpoints = {on_cli(Subject::tickets, "task"),
                         on_http("POST", "/api/tickets/create",
                                 {.defaults = {{"source", "koru-dashboard"}},
                                  .omits = {"source", "tool", "tool_kind", "tool_registry"},
                                  .ticket_event = "create",
                                  .ignores_unknown_keys = true})}},
          {.name = "task.update",
           .help = "Change the given fields of a ticket, and list those that differ",
           .make_arguments = arguments_of<TaskUpdateArguments>,
           .impact = Impact::needs_person,
           .endpoints = {on_http("POST", "/api/tickets/update", {.ticket_event = "update"})}}};
}

}  // namespace korun::ops
