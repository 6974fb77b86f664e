#include "ops/tickets/task.hpp"

#include "ops/tickets/ticket_changes.hpp"
#include "ops/tickets/verify_check.hpp"
#include "run/lanes/ai_tools.hpp"
#include "run/queue/filing.hpp"
#include "run/queue/intake.hpp"

namespace korun::ops {
namespace {

Result<> make_adapter_ticket(tickets::Ticket& ticket, const TaskRequest& request) {
  const Json tool = TRY(TRY(lanes::ToolRegistry::load(request.tool_registry)).find(request.tool));
  const std::string id = text_at(tool, "id");
  const std::string lane = text_at(tool, "lane").empty() ? "manual" : text_at(tool, "lane");
  const std::string category = text_at(tool, "category");
  const bool is_service = category == "app_builder" || category == "specialist" || category == "model_api";
  const std::string kind = !request.tool_kind.empty() ? request.tool_kind
                           : lane == "manual"         ? "human"
                           : is_service               ? "api"
                                                      : "shell";
  ticket.source.tool = category == "plugin" ? "koru-cli-plugin-bridge" : "koru-cli-tool-adapter";
  append(ticket.labels, {"adapter-scaffold", "tool-" + id, "lane-" + lane});
  if (category == "plugin") ticket.labels.emplace_back("plugin-bridge-scaffold");
  ticket.source.context.update({{"tool_id", id},
                                {"tool_lane", lane},
                                {"tool_category", category},
                                {"adapter_kind", kind},
                                {"invoke_hint", text_at(tool, "invoke")}});
  ticket.inputs.prompt += fmt::format("\n\nWork out the `{}` ticket through which the queue can use {}.", kind, id);
  for (const auto& [key, heading] : {std::pair{"invoke", "It is called as"}, std::pair{"notes", "Notes"}}) {
    if (!text_at(tool, key).empty()) ticket.inputs.prompt += fmt::format("\n{}: {}", heading, text_at(tool, key));
  }
  return {};
}

}  // namespace

Result<CreatedTask> create_task(const project::Caller& caller, const TaskRequest& request) {
  const std::string text(trim(request.text));
  if (text.empty()) return fail(Fault::bad_input, "the task needs a text, as in: korun task \"Add CSV export\"");
  if (request.tool.empty() && !(request.tool_kind + request.tool_registry).empty())
    return fail(Fault::bad_input, "--tool-kind and --tool-registry go with --tool");
  const auto project = TRY(project::Project::open_initialised(caller));
  TRY(check_verify_command(*project, request.verify));
  tickets::Ticket ticket = queue::lane_ticket(
      trim(request.title).empty() ? tickets::title_from(text) : as_title(request.title), text, "koru-cli-nl");
  tickets::copy_description_to_prompt(ticket);
  if (request.for_a_person) std::erase(ticket.labels, "llm-ready");
  if (!request.tool.empty()) TRY(make_adapter_ticket(ticket, request));
  if (!request.source.empty()) ticket.source.tool = request.source;
  ticket.priority = request.priority;
  ticket.sprint = request.sprint;
  ticket.execution.queue = request.queue;
  append(ticket.labels, request.labels);
  ticket.files = ticket_files(caller, request.files);
  for (const auto& [key, value] : {std::pair{"verify", request.verify}, std::pair{"signal", request.signal},
                                   std::pair{"dedupe_key", request.dedupe_key}}) {
    if (!trim(value).empty()) ticket.source.context[key] = value;
  }
  project->start_journal();
  queue::Intake intake;
  if (request.dedupe_key.empty()) intake.filed.push_back(TRY(project->store.create(ticket)));
  if (!request.dedupe_key.empty())
    intake = TRY(queue::file_unless_known(project->store, {ticket}, queue::Closed::frees));
  const bool reused = intake.filed.empty();
  ticket = reused ? intake.known.front() : intake.filed.front();
  return CreatedTask{ticket, project->folder / ".planfile/sprints" / (ticket.sprint + ".yaml"), reused,
                     !reused && trim(request.verify).empty() && project->settings.accept != config::Accept::gates};
}

}  // namespace korun::ops
