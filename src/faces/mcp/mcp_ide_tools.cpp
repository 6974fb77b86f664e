// The MCP tools that prompt an editor's chat, and describe its commands.

#include "compat/ide_planning.hpp"
#include "faces/mcp/mcp_tools.hpp"
#include "ops/ide/ide_control.hpp"

namespace korun {
namespace {

CatalogueForm form_asked_for(const ServedCall& call) {
  return call.flag("for_llm") ? CatalogueForm::by_category : CatalogueForm::as_list;
}

Result<Json> serve_catalogue(const ServedCall& call) {
  const Json catalogue = TRY(planning_catalogue(call.text("ide"), form_asked_for(call)));
  return Json{{"catalog", catalogue}};
}

Result<Json> serve_scenario_schema(const ServedCall& /*call*/) { return Json{{"schema", ide_scenario_schema()}}; }

Result<Json> serve_strategy_prompt(const ServedCall& call) {
  Json prompt = TRY(ide_strategy_prompt(call.text("ide"), form_asked_for(call)));
  if (!call.flag("include_text")) prompt.erase("text");
  return Json{{"ok", true}, {"prompt", prompt}};
}

Result<Json> serve_scenario_check(const ServedCall& call) {
  const Json validation = check_ide_scenario(field(call.arguments, "scenario"));
  return Json{{"ok", validation["ok"]}, {"validation", validation}};
}

Result<Json> serve_live_commands(const ServedCall& call) {
  const Json known = TRY(planning_catalogue(call.text("ide"), CatalogueForm::as_list));
  const std::string step = call.text("capability");
  const auto plugins = live_ide_commands(call.caller, call.text("ide"));
  if (!plugins) call.caller.sink({events::Notice{plugins.error().message}});
  Json live = Json::object();
  for (Json plugin : plugins.value_or(Json::array())) {
    const Json& catalogue = field(plugin, "commandCatalog");
    if (!step.empty()) plugin["commandCatalog"] = Json::object({{step, strings_at(catalogue, step)}});
    live[text_at(plugin, "ide")] = plugin;
  }
  return Json{{"ide", call.text("ide")}, {"static_catalog", known}, {"runtime_catalog", live}};
}

Result<Json> serve_drive(const ServedCall& call) {
  const auto reply = drive_ide(call.caller, {.text = call.text("text"),
                                             .ide = call.text("ide"),
                                             .submit = call.flag("submit"),
                                             .strategy_hint = call.text("strategy_hint")});
  if (!reply) return Json{{"ok", false}, {"error", reply.error().message}};
  return Json{{"ok", field(*reply, "ok") == true}, {"reply", *reply}};
}

Result<Json> serve_recent_drives(const ServedCall& call) {
  const auto limit = static_cast<std::size_t>(number_at(call.arguments, "limit"));
  const Strings lines = TRY(recent_drive_lines(call.caller, limit));
  return Json{{"lines", lines}, {"source", "the journal"}, {"count", lines.size()}};
}

}  // namespace

ToolHandlers ide_tool_handlers() {
  return {{"koru_ide_command_catalog", serve_catalogue},   {"koru_ide_command_scenario_schema", serve_scenario_schema},
          {"koru_strategy_prompt", serve_strategy_prompt}, {"koru_validate_ide_command_scenario", serve_scenario_check},
          {"koru_ide_commands", serve_live_commands},      {"koru_ide_drive", serve_drive},
          {"koru_ide_dsl_recent", serve_recent_drives}};
}

}  // namespace korun
