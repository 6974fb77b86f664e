// How programs prompt an editor's chat, and ask about the way there.
#include "compat/ide_planning.hpp"
#include "compat/operation_list.hpp"
#include "ops/ide/ide_control.hpp"

namespace korun::compat {
namespace {

struct IdeDriveArguments {
  ide::DriveRequest request;

  ops::Parameters parameters() {
    return {{.name = "text", .member = &request.text, .help = "The prompt", .required = true, .alias = "prompt"},
            {"ide", &request.ide, "", "The editor"},
            {"submit", &request.submit, "", "If false, only put it in the chat's input"},
            {"require_plugin", &request.require_plugin, "", "Never type it with the keyboard"},
            {"strategy_hint", &request.strategy_hint, "", "For koru's own plugins; korun's extension takes none"}};
  }

  Result<ops::OperationResult> run(const ops::OperationCall& call) const {
    const auto reply = ops::drive_ide(call.caller, request);
    if (!reply && call.face != ops::Face::mcp) return std::unexpected(reply.error());
    if (!reply) return ops::OperationResult{{{"ok", false}, {"error", reply.error().message}}};
    return ops::OperationResult{
        {{"ok", field(*reply, "ok") == true}, {call.face == ops::Face::http ? "result" : "reply", *reply}}};
  }
};

struct DaemonStatusArguments {
  static ops::Parameters parameters() { return {}; }

  static Result<ops::OperationResult> run(const ops::OperationCall& call) {
    const auto status = ops::autopilot_status(call.caller);
    if (!status) return ops::OperationResult{{{"ok", false}, {"running", false}, {"message", status.error().message}}};
    return ops::OperationResult{{{"ok", true}, {"running", true}, {"status", *status}}};
  }
};

struct RecentDrivesArguments {
  int limit = 20;

  ops::Parameters parameters() {
    return {{.name = "limit", .member = &limit, .help = "The last this many", .minimum = 1, .maximum = 50}};
  }

  Result<ops::OperationResult> run(const ops::OperationCall& call) const {
    const Strings lines = TRY(recent_drive_lines(call.caller, limit));
    return ops::OperationResult{{{"lines", lines}, {"source", "the journal"}, {"count", lines.size()}}};
  }
};

struct LiveCommandsArguments {
  std::string ide = "all";
  std::string step;

  ops::Parameters parameters() {
    return {{"ide", &ide, "", "An editor's id, or all"},
            {"capability", &step, "", "Only those for this step, such as focus_open, paste or submit"}};
  }

  Result<ops::OperationResult> run(const ops::OperationCall& call) const {
    const Json known = TRY(planning_catalogue(ide, CatalogueForm::as_list));
    const auto plugins = ops::live_ide_commands(call.caller, ide);
    if (!plugins) call.caller.sink({events::Notice{plugins.error().message}});
    Json live = Json::object();
    for (Json plugin : plugins.value_or(Json::array())) {
      const Json& catalogue = field(plugin, "commandCatalog");
      if (!step.empty()) plugin["commandCatalog"] = Json::object({{step, strings_at(catalogue, step)}});
      live[text_at(plugin, "ide")] = plugin;
    }
    return ops::OperationResult{{{"ide", ide}, {"static_catalog", known}, {"runtime_catalog", live}}};
  }
};

struct IdeRouteArguments {
  std::string ide = "auto";

  ops::Parameters parameters() { return {{"ide", &ide, "--cli-ide", "As if --autopilot-ide were this"}}; }

  Result<ops::OperationResult> run(const ops::OperationCall& /*call*/) const {
    const Json route = TRY(ops::describe_ide_route(ide));
    // koru prints the JSON on one line.
    ops::OperationResult result{.json_text = dump_json(with_sorted_keys(route))};
    for (const auto& [key, value] : route.items())
      result.text += fmt::format("{}: {}\n", key, value.is_string() ? value.get<std::string>() : dump_json(value));
    return result;
  }
};

}  // namespace

ops::Operations ide_operations() {
  return {{.name = "ide.drive",
           .help = "Send a prompt to an editor's chat, through the autopilot daemon",
           .make_arguments = ops::arguments_of<IdeDriveArguments>,
           .slow = true,
           .endpoints = {ops::on_http("POST", "/api/remote/drive", {.ignores_unknown_keys = true}),
                         ops::on_mcp("koru_ide_drive", {.omits = {"require_plugin"}}),
                         ops::on_api("autopilot.drive", "drive",
                                     {.similar_command = "autopilot drive", .ignores_unknown_keys = true})}},
          {.name = "ide.daemon_status",
           .help = "Say whether the autopilot daemon is running",
           .make_arguments = ops::arguments_of<DaemonStatusArguments>,
           .impact = ops::Impact::reads,
           .endpoints = {ops::on_api("autopilot.status", "status",
                                     {.similar_command = "autopilot status", .ignores_unknown_keys = true})}},
          {.name = "ide.recent_drives",
           .help = "How the last prompts to an editor's chat ended",
           .make_arguments = ops::arguments_of<RecentDrivesArguments>,
           .impact = ops::Impact::reads,
           .endpoints = {ops::on_mcp("koru_ide_dsl_recent")}},
          {.name = "ide.live_commands",
           .help = "The chat commands that the connected editors really have",
           .make_arguments = ops::arguments_of<LiveCommandsArguments>,
           .impact = ops::Impact::reads,
           .slow = true,
           .endpoints = {ops::on_mcp("koru_ide_commands")}},
          {.name = "ide.route",
           .help = "Say which IDE the loop would drive here, if any",
           .make_arguments = ops::arguments_of<IdeRouteArguments>,
           .impact = ops::Impact::reads,
           .formats = {"text", "json"},
           .endpoints = {ops::on_cli(ops::Subject::compat, "ide-router"),
                         ops::on_http("GET", "/api/environment", {.omits = {"ide"}})}}};
}

}  // namespace korun::compat
