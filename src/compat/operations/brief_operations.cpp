// What koru tells an agent about the project.
#include "compat/operation_list.hpp"
#include "compat/operations/brief_parameters.hpp"
#include "compat/runtime_context.hpp"
#include "ops/runs/brief.hpp"
#include "util/os/switch_variable.hpp"

namespace korun::compat {
namespace {

struct BriefArguments {
  ops::BriefRequest request;

  ops::Parameters parameters() { return brief_parameters(request); }

  Result<ops::OperationResult> run(const ops::OperationCall& call) {
    const auto project = TRY(project::Project::open(call.caller));
    // The variable is meant for the user's own commands, and not for a server that inherited it.
    if (call.face != ops::Face::cli) request.includes_fixtures = false;
    if (request.queue.empty()) request.queue = call.queue;
    if (call.face == ops::Face::mcp && !request.ticket.empty()) TRY(project->store.get(request.ticket));
    ops::OperationResult result;
    if (!call.wants_json()) {
      result.text = ops::brief_as_markdown(TRY(ops::make_brief(*project, request)));
    } else if (call.face == ops::Face::mcp) {
      // Without the lists of all tickets, which would fill an agent's context.
      result.json = TRY(ops::make_brief(*project, request));
    } else {
      Json more = Json::object();
      if (call.face == ops::Face::http) more["dashboard_project"] = project->folder.string();
      result.json_text = TRY(ops::brief_as_json(*project, request, more));
    }
    return result;
  }
};

std::string runtime_context_text(const Json& context) {
  std::string text;
  for (const auto& [name, value] : context["summary"].items())
    text += fmt::format("{}: {}\n", name,
                        value.is_string() ? value.get<std::string>()
                        : value.is_null() ? "-"
                                          : dump_json(value));
  for (const auto& service : context["systems"])
    text += fmt::format("service {}: ports={} compose={}\n", text_at(service, "name"),
                        join(strings_at(service, "ports"), ","), join(strings_at(service, "compose_files"), ","));
  for (const auto& pipeline : context["pipelines"])
    text += fmt::format("pipeline {}: {}\n", text_at(pipeline, "name"), text_at(pipeline, "description"));
  return printable(text);
}

struct RuntimeContextArguments {
  static ops::Parameters parameters() { return {}; }

  static Result<ops::OperationResult> run(const ops::OperationCall& call) {
    const Json context = TRY(runtime_context(call.caller));
    return ops::OperationResult{with_sorted_keys(context), runtime_context_text(context)};
  }
};

}  // namespace

ops::Parameters brief_parameters(ops::BriefRequest& request) {
  request.includes_fixtures = switch_variable("KORU_INCLUDE_FIXTURES", false);
  return {{"ticket_id", &request.ticket, "--ticket", "This ticket, in place of the next one"},
          {"queue_name", &request.queue, "--queue-name", "The next ticket of this queue"},
          {"include_fixtures", &request.includes_fixtures, "--include-fixtures,!--no-include-fixtures",
           "Count tickets labelled test-only, dryrun and the like"}};
}

ops::Operations brief_operations() {
  const Strings fixtures = {"include_fixtures"};
  const std::map<std::string, std::string> route_keys = {{"ticket_id", "ticket"}};
  return {{.name = "brief",
           .help = "Print the brief: the next ticket, the policy and the commands for an agent",
           .make_arguments = ops::arguments_of<BriefArguments>,
           .impact = ops::Impact::reads,
           .slow = true,
           .formats = {"markdown", "json", "text"},
           .endpoints =
               {ops::on_cli(ops::Subject::work, ""),
                ops::on_cli(ops::Subject::compat, "--context", {.help = "The brief as JSON", .format = "json"}),
                ops::on_http("GET", "/api/context",
                             {.help = "The brief as JSON", .omits = fixtures, .renames = route_keys}),
                ops::on_http(
                    "GET", "/api/handoff",
                    {.help = "The brief as Markdown", .format = "markdown", .omits = fixtures, .renames = route_keys}),
                ops::on_mcp("koru_brief",
                            {.help = "Read this first. The next ticket, the project's policy and the rules to keep",
                             .format = "markdown",
                             .omits = fixtures}),
                ops::on_api("context.build", "build",
                            {.help = "The brief as JSON",
                             .defaults = {{"queue_name", "default"}},
                             .omits = fixtures,
                             .wrapper = "context",
                             .similar_command = "--context",
                             .ignores_unknown_keys = true})}},
          {.name = "runtime_context",
           .help = "Describe the project's services, packages and pipelines",
           .make_arguments = ops::arguments_of<RuntimeContextArguments>,
           .impact = ops::Impact::reads,
           .formats = {"json", "text"},
           .endpoints = {ops::on_cli(ops::Subject::compat, "runtime-context"),
                         ops::on_http("GET", "/api/runtime-context")}}};
}

}  // namespace korun::compat
