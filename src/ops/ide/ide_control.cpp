#include "ops/ide/ide_control.hpp"

#include <unistd.h>

#include "domain/control.hpp"
#include "ide/client.hpp"
#include "ide/daemon_records.hpp"
#include "ide/detection.hpp"
#include "ide/keyboard.hpp"
#include "ide/logs.hpp"
#include "ide/routing.hpp"
#include "ops/runs/brief.hpp"
#include "util/core/hash.hpp"

namespace korun::ops {
namespace {

Result<Json> drive_directly(const ide::DriveRequest& request, const DriveOptions& options, const Context& context) {
  if (request.require_plugin) return fail(Fault::bad_input, "--direct uses no plugin; leave out --require-plugin");
  if (!options.dry_run && !sleep_for(options.delay, context.stop)) return fail(Fault::cancelled, "stopped");
  Json reply = ide::type_into_ide(request, {.profile = options.profile, .dry_run = options.dry_run}, context);
  if (options.dry_run) return reply;
  const auto logged =
      ide::append_audit("drive", ide::drive_audit_fields(reply, request.ide, request.text.size(), request.submit));
  if (!logged) context.notice(logged.error().message);
  return reply;
}

}  // namespace

Result<std::unique_ptr<project::Project>> open_for_ide(const project::Caller& caller, bool dry_run) {
  auto project = TRY(project::Project::open(caller));
  if (!dry_run && project->store.initialised()) project->start_journal();
  return project;
}

Result<Json> drive_through(const Path& socket, const ide::DriveRequest& request, const Context& context) {
  Json message = request.to_json();
  Json command = control_command(Surface::ide_chat, "drive", message);
  command["target"] = request.ide;
  context.emit(events::ControlCommand{command});
  message.update({{"type", "drive"}, {"id", fmt::format("cli-drive-{}-{}", getpid(), random_hex(4))}});
  // Longer than the daemon waits, so that it is the one to say what went wrong.
  Json reply = TRY(ide::ask_daemon(socket, message, context.stop, ide::drive_timeout() + std::chrono::seconds(5)));
  Json outcome = ide::drive_audit_fields(reply, request.ide, request.text.size(), request.submit);
  const bool succeeded = field(reply, "ok") == true;
  outcome.update(succeeded ? Json{{"name", "submit"}, {"status", text_at(reply, "verification")}}
                           : Json{{"code", text_at(reply, "verification")},
                                  {"message", text_at(reply, "message")},
                                  {"severity", "error"}});
  context.emit(succeeded ? events::Any(events::DriveVerified{outcome}) : events::DriveFailed{outcome});
  return reply;
}

Result<Json> drive_ide(const project::Caller& caller, ide::DriveRequest request, const DriveOptions& options) {
  TRY(request.check_text());
  request.ide = TRY(ide::ide_id(request.ide));
  if (request.ide == "auto") request.ide = TRY(ide::route_to_ide("auto")).ide;
  const auto project = TRY(open_for_ide(caller, options.dry_run));
  if (project->store.initialised()) request.project = project->folder;
  request.strict_version = ide::wants_strict_version(request.strict_version);
  request.strict_ack = ide::wants_strict_ack(request.strict_ack);
  // From an IDE's own terminal, the keys would go to the shell there.
  request.needs_click = ide::terminal_ide() != nullptr && options.delay == Duration::zero();
  if (options.direct) return drive_directly(request, options, project->context);
  const Path socket = ide::socket_to_call(options.socket, request.ide);
  if (!options.dry_run) return drive_through(socket, request, project->context);
  return Json{{"ok", true},
              {"dry_run", true},
              {"ide", request.ide},
              {"socket", socket.string()},
              {"chars", request.text.size()},
              {"text", request.text}};
}

Result<Json> hand_brief_to_ide(const project::Caller& caller, ide::DriveRequest request, const DriveOptions& options) {
  const auto project = TRY(project::Project::open(caller));
  request.text = brief_as_markdown(TRY(make_brief(*project, {})));
  return drive_ide(caller, std::move(request), options);
}

Result<Json> autopilot_status(const project::Caller& caller, const std::string& ide, const std::string& socket) {
  return ide::daemon_status(ide::socket_to_call(socket, TRY(ide::ide_id(ide))), caller.stop);
}

Result<Json> stop_autopilot(const project::Caller& caller, const std::string& ide, const std::string& socket) {
  return ide::ask_daemon(ide::socket_to_call(socket, TRY(ide::ide_id(ide))),
                         {{"type", "shutdown"}, {"id", "cli-shutdown"}}, caller.stop);
}

Result<Json> ide_command_catalogue(const std::string& ide) {
  const std::string wanted = TRY(ide::ide_id(ide == "all" ? "" : ide));
  Json catalogue = Json::object();
  for (const auto& row : ide::all_ides()) {
    if (wanted == "auto" || wanted == row.id) catalogue[row.id] = row.commands;
  }
  return catalogue;
}

Result<Json> live_ide_commands(const project::Caller& caller, const std::string& ide) {
  const std::string wanted = TRY(ide::ide_id(ide == "all" ? "" : ide));
  const Json status = TRY(autopilot_status(caller, wanted));
  Json all = Json::array();
  for (const auto& plugin : field(status, "plugins")) {
    if (wanted != "auto" && text_at(plugin, "ide") != wanted) continue;
    Json& told = all.emplace_back(Json::object());
    for (const char* key : {"ide", "workspaceFolders", "commandCatalog", "matchingCommands"})
      told[key] = field(plugin, key);
  }
  return all;
}

Result<Json> describe_ide_route(const std::string& flag) {
  const ide::IdeRoute route = TRY(ide::route_to_ide(flag));
  const ide::IdeRow* terminal = ide::terminal_ide();
  return Json{{"autopilot_ide", route.ide},
              {"headless", route.headless},
              {"primary_surface", route.headless ? "headless_terminal" : "ide_shell"},
              {"recommend_mcp", !route.headless},
              {"recommend_autopilot_drive", !route.headless},
              {"terminal_ide", terminal == nullptr ? Json() : Json(terminal->id)},
              {"notes", route.headless
                            ? "There is no screen, so use a lane. KORU_HEADLESS_ALLOW_AUTOPILOT=1 drives an IDE anyway."
                            : "`korun init-ide` gives the chat korun's tools, and `korun autopilot` prompts it."}};
}

}  // namespace korun::ops
