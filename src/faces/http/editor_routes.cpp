// koru's routes that describe and prompt editors.
#include "compat/ide_planning.hpp"
#include "faces/http/routes.hpp"
#include "ide/logs.hpp"
#include "ops/ide/ide_control.hpp"

namespace korun {
namespace {

Result<Json> catalogue_for_route(const RouteCall& call) {
  return planning_catalogue(call.input.value("ide", "all"),
                            call.flag("for_llm") ? CatalogueForm::by_category : CatalogueForm::as_list);
}

Result<WebResponse> serve_strategy(const RouteCall& call) {
  const auto form = call.flag("for_llm", true) ? CatalogueForm::by_category : CatalogueForm::as_list;
  Json prompt = TRY(ide_strategy_prompt(call.input.value("ide", "all"), form));
  if (!call.flag("include_text", true)) prompt.erase("text");
  return json_reply(prompt);
}

Result<WebResponse> serve_plugin_logs(const RouteCall& /*call*/) {
  constexpr std::size_t most_lines = 500;
  const auto logs = TRY(last_records(plugin_log_file(), most_lines));
  return compact_reply({{"ok", true}, {"source", "file"}, {"logs", logs}});
}

Result<WebResponse> serve_remote_drive(const RouteCall& call) {
  const DriveRequest request{
      .text = call.text("text"), .ide = call.text("ide"), .require_plugin = call.flag("require_plugin")};
  const Json result = TRY(drive_ide(call.caller, request));
  return json_reply({{"ok", field(result, "ok") == true}, {"result", result}});
}

}  // namespace

Routes editor_routes() {
  using Type = RouteParameter::Type;
  using Reply = Result<WebResponse>;
  const std::vector<RouteParameter> choice = {{"ide"}, {"for_llm", Type::flag}};
  return {{"GET", "/api/ide/commands", "The commands that prompt each editor", choice,
           [](const RouteCall& call) -> Reply { return json_reply(TRY(catalogue_for_route(call))); }},
          {"GET", "/api/v1/ide/commands", "The same, under `catalog`", choice,
           [](const RouteCall& call) -> Reply {
             const Json catalogue = TRY(catalogue_for_route(call));
             return json_reply({{"ok", true}, {"catalog", catalogue}});
           }},
          {"GET",
           "/api/ide/scenario-schema",
           "The schema of a scenario of such commands",
           {},
           [](const RouteCall&) { return json_reply(ide_scenario_schema()); }},
          {"GET",
           "/api/v1/ide/scenario-schema",
           "The same, under `schema`",
           {},
           [](const RouteCall&) { return json_reply({{"ok", true}, {"schema", ide_scenario_schema()}}); }},
          {"GET",
           "/api/ide/strategy-prompt",
           "Both, for a model that plans a scenario",
           {choice[0], choice[1], {"include_text", Type::flag}},
           serve_strategy},
          {"GET",
           "/api/environment",
           "How a prompt would reach an editor",
           {},
           [](const RouteCall&) -> Reply { return json_reply(TRY(describe_ide_route("auto"))); }},
          {"GET", "/api/plugin-logs", "The last 500 lines of the editors' plugins", {}, serve_plugin_logs},
          {"POST",
           "/api/remote/drive",
           "Prompt an editor's chat",
           {{"ide", Type::text, true}, {"text", Type::text, true}, {"require_plugin", Type::flag}},
           serve_remote_drive}};
}

}  // namespace korun
