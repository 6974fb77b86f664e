#include "faces/http/integrations.hpp"

#include "compat/ide_planning.hpp"
#include "compat/scenario.hpp"
#include "compat/topology_switches.hpp"
#include "faces/http/routes.hpp"
#include "faces/mcp/mcp_tools.hpp"
#include "faces/mcp/ticket_jobs.hpp"
#include "ops/changes/self_check.hpp"
#include "ops/ide/ide_control.hpp"
#include "ops/runs/brief.hpp"
#include "ops/runs/scanning.hpp"
#include "ops/runs/work.hpp"
#include "ops/setup/doctor.hpp"
#include "ops/tickets/ticket_edits.hpp"

namespace korun {
namespace {

struct Invoked {
  const Caller& caller;
  std::string method;
  const Json& body;

  // The first of these keys that has text.
  std::string text(const Strings& keys, const std::string& unsaid = "") const {
    const auto found = std::ranges::find_if(keys, [&](const auto& key) { return !text_at(body, key).empty(); });
    return found == keys.end() ? unsaid : text_at(body, *found);
  }
};

struct Integration {
  std::string id;
  std::string title;
  Strings methods;
  std::string command;  // that does the same
  std::function<Result<Json>(const Invoked&)> run;
};

Result<Json> ok_with(const char* key, const Result<Json>& value) {
  if (!value) return value;
  return Json{{"ok", true}, {key, *value}};
}

Result<Json> invoke_brief(const Invoked& call) {
  const auto project = TRY(Project::open(call.caller));
  const BriefRequest request{call.text({"ticket_id"}), call.text({"queue_name"}, "default")};
  return ok_with("context", parse_json(TRY(brief_as_json(*project, request)), "the brief"));
}

Result<Json> invoke_doctor(const Invoked& call) {
  const Diagnosis diagnosis = diagnose_project(call.caller);
  return Json{{"ok", !diagnosis.has_failures()}, {"report", diagnosis.to_json()}};
}

Result<Json> invoke_scan(const Invoked& call) {
  const ScanRequest request{.apply = call.method == "apply",
                            .signals = SignalRequest{.artifacts = field(call.body, "semcod_artifacts") == true}};
  return ok_with("result", scan_json(TRY(scan_project(call.caller, request)), -1));
}

Result<Json> invoke_queue(const Invoked& call) {
  RunRequest request;
  request.queue.actor = call.text({"actor"}, "koru-api");
  request.queue.queue = call.text({"queue_name"});
  const double asked = std::min(number_at(call.body, "max_iterations"), 1e9);
  request.queue.limit = asked >= 1 ? static_cast<int>(asked) : call.method == "once" ? 1 : 50;
  const RunResult result = TRY(run_queue(call.caller, request));
  if (result.error) return std::unexpected(*result.error);
  const QueueTally tally = tally_of(result);
  return Json{{"ok", true}, {"summary", tally.summary()}, {"last_status", tally.last_status}};
}

Result<Json> invoke_regix(const Invoked& call) {
  if (call.body.contains("command")) return fail(Fault::bad_input, "gate.regix takes no command; it runs regix");
  const CheckedGate run = TRY(run_named_gates(call.caller, {"regix"}, AfterFailure::stop)).at(0);
  return Json{
      {"ok", run.passed()}, {"exit_code", run.passed() ? 0 : 1}, {"stdout", run.issues}, {"stderr", run.summary}};
}

Result<Json> invoke_daemon_status(const Invoked& call) {
  const auto status = autopilot_status(call.caller);
  if (!status) return Json{{"ok", false}, {"running", false}, {"message", status.error().message}};
  return Json{{"ok", true}, {"running", true}, {"status", *status}};
}

Result<Json> invoke_drive(const Invoked& call) {
  const DriveRequest request{call.text({"text", "prompt"}), call.text({"ide"}, "auto"),
                             field(call.body, "submit") != false, field(call.body, "require_plugin") == true};
  const Json reply = TRY(drive_ide(call.caller, request));
  return Json{{"ok", field(reply, "ok") == true}, {"reply", reply}};
}

Result<Json> invoke_catalogue(const Invoked& call) {
  const bool for_model = call.body.contains("for_llm") ? call.body["for_llm"] == true : call.method == "llm";
  return ok_with("catalog", planning_catalogue(call.text({"ide"}, "all"),
                                               for_model ? CatalogueForm::by_category : CatalogueForm::as_list));
}

Result<Json> invoke_ticket_list(const Invoked& call) {
  TicketFilter filter;
  TRY(filter_by_status(filter, call.text({"status"}, "open")));
  return ok_with("tickets", store_near(call.caller).list_records(filter));
}

Result<Json> invoke_scenario_writer(const Invoked& call) {
  const Json& library = call.body.contains("library") ? call.body["library"] : call.body;
  return ok_with("dsl", TRY(write_scenario(TRY(read_library(dump_json(library), "the library")))));
}

Result<Json> invoke_round_trip(const Invoked& call) {
  const Json report = TRY(scenario_round_trip(read_scenario(call.text({"dsl", "text"})).library));
  return Json{{"ok", report["ok"]}, {"report", report}};
}

Result<Json> invoke_tool(const std::string& name, const Invoked& call) {
  const ServedTool& tool = *std::ranges::find(served_tools(), name, &ServedTool::name);
  Json given = call.body;
  given.erase("project");
  // A job would not outlive this call.
  if (name == "koru_run_ticket") given["wait"] = true;
  if (name == "koru_validate_ide_command_scenario" && !given.contains("scenario")) given = {{"scenario", given}};
  if (tool.listing["inputSchema"]["properties"].contains("project_root")) given["project_root"] = ".";
  TicketJobs jobs;
  return tool.run({call.caller, TRY(tool.checked(given)), jobs});
}

const std::vector<Integration>& integrations() {
  const auto tool = [](const char* name) { return std::bind_front(invoke_tool, std::string(name)); };
  static const std::vector<Integration> all = {
      {"context.build", "The brief", {"build"}, "korun --context", invoke_brief},
      {"doctor.run", "Check the project", {"run"}, "korun doctor", invoke_doctor},
      {"scan.apply", "Scan, and file tickets", {"apply", "dry_run"}, "korun scan --apply", invoke_scan},
      {"queue.loop", "Work the queue", {"loop", "once"}, "korun --queue --loop", invoke_queue},
      {"gate.regix", "Run regix", {"run"}, "", invoke_regix},
      {"autopilot.status", "The autopilot daemon", {"status"}, "korun autopilot status", invoke_daemon_status},
      {"autopilot.drive", "Prompt an editor's chat", {"drive"}, "korun autopilot drive", invoke_drive},
      {"ide.commands", "The commands that prompt each editor", {"read", "llm"}, "", invoke_catalogue},
      {"ide.scenario_schema",
       "The schema of a scenario",
       {"read"},
       "",
       [](const Invoked&) { return ok_with("schema", ide_scenario_schema()); }},
      {"ide.scenario_validate", "Check a scenario", {"validate"}, "", tool("koru_validate_ide_command_scenario")},
      {"mcp.list_tickets", "Tickets in short", {"list"}, "", tool("koru_list_tickets")},
      {"mcp.run_ticket", "Work one ticket", {"run"}, "", tool("koru_run_ticket")},
      {"mcp.quality_gates", "Run the gates", {"run"}, "", tool("koru_run_quality_gates")},
      {"dsl.to_library",
       "From a scenario to a library",
       {"convert"},
       "korun dsl to-library",
       [](const Invoked& call) { return ok_with("library", read_scenario(call.text({"dsl", "text"})).library); }},
      {"dsl.to_dsl", "From a library to a scenario", {"convert"}, "korun dsl to-dsl", invoke_scenario_writer},
      {"dsl.roundtrip", "Check that a scenario survives both", {"check"}, "korun dsl roundtrip", invoke_round_trip},
      {"topology.read",
       "What is switched on",
       {"read"},
       "korun topology",
       [](const Invoked& call) -> Result<Json> {
         return ok_with("topology", TRY(project_topology(call.caller, {})).describe());
       }},
      {"planfile.tickets", "Tickets in full", {"list"}, "korun ticket list", invoke_ticket_list}};
  return all;
}

Result<WebResponse> serve_invocation(const RouteCall& call) {
  const std::string id = call.text(call.input.contains("integration_id") ? "integration_id" : "id");
  const std::string method = call.input.value("method", "run");
  Json body = call.input.value("body", call.input.value("payload", call.input));
  for (const char* key : {"integration_id", "id", "method"}) body.erase(key);
  const auto result = invoke_integration(call.caller, id, method, body);
  if (!result) return json_reply({{"ok", false}, {"error", "invoke_error"}, {"message", result.error().message}}, 400);
  return json_reply({{"ok", true}, {"integration_id", id}, {"method", method}, {"result", *result}});
}

}  // namespace

Json list_integrations() {
  Json listed = Json::array();
  for (const auto& each : integrations()) {
    listed.push_back({{"id", each.id},
                      {"title", each.title},
                      {"methods", each.methods},
                      {"cli_equivalent", each.command.empty() ? Json() : Json(each.command)}});
  }
  return listed;
}

Result<Json> invoke_integration(const Caller& caller, const std::string& id, const std::string& method,
                                const Json& body) {
  const auto found = std::ranges::find(integrations(), id, &Integration::id);
  if (found == integrations().end()) return fail("there is no integration '{}'; `korun api list` names them", id);
  if (method != "run" && !has(found->methods, method))
    return fail("{} has no method '{}'; it has {}", id, method, join(found->methods, " and "));
  if (!body.is_object()) return fail(Fault::bad_input, "the body must be a JSON object");
  return found->run({caller, method == "run" ? found->methods.front() : method, body});
}

Routes integration_routes() {
  using Type = RouteParameter::Type;
  return {{"GET",
           "/api/v1/integrations",
           "The operations that can be invoked",
           {},
           [](const RouteCall&) { return json_reply({{"ok", true}, {"integrations", list_integrations()}}); }},
          {"POST",
           "/api/v1/invoke",
           "Invoke one, and wait for its end",
           {{"integration_id"}, {"method"}, {"body", Type::map}, {"payload", Type::map}},
           serve_invocation}};
}

}  // namespace korun
