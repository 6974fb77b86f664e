#pragma once

#include "ide/drive.hpp"
#include "project/project.hpp"

// Prompting an IDE's chat. A `socket` that is empty is found from the environment and the IDE.
namespace korun::ops {

struct DriveOptions {
  std::string socket;
  bool dry_run = false;
  bool direct = false;  // type it from this process, with no daemon
  std::string profile;  // the calibration for that
  Duration delay{};     // before that, in which the user puts the caret in the chat
};

// Gives koru's reply, whose `ok` may be false. Fault::unavailable if no daemon is running. Called in a project, it goes
// only to a window that has that project open.
Result<Json> drive_ide(const project::Caller& caller, ide::DriveRequest request, const DriveOptions& options = {});
// The same, with the brief as its text.
Result<Json> hand_brief_to_ide(const project::Caller& caller, ide::DriveRequest request, const DriveOptions& options);
// A request as it stands, to that daemon. It is journalled, with its outcome.
Result<Json> drive_through(const Path& socket, const ide::DriveRequest& request, const Context& context);

Result<Json> autopilot_status(const project::Caller& caller, const std::string& ide = "auto",
                              const std::string& socket = "");
Result<Json> stop_autopilot(const project::Caller& caller, const std::string& ide, const std::string& socket);

// By IDE, the commands that the extension tries for each step. `ide` may be "all".
Result<Json> ide_command_catalogue(const std::string& ide);
// For each connected plugin, {ide, workspaceFolders, commandCatalog, matchingCommands}: those that its editor has.
Result<Json> live_ide_commands(const project::Caller& caller, const std::string& ide);

// What `ide-router` prints.
Result<Json> describe_ide_route(const std::string& flag);

// The caller's project, journalling if it is initialised and this is no dry run.
Result<std::unique_ptr<project::Project>> open_for_ide(const project::Caller& caller, bool dry_run = false);

}  // namespace korun::ops
