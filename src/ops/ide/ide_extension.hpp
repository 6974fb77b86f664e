#pragma once

#include "project/project.hpp"

// Installing the extension, and finding out why it is not connected.
namespace korun::ops {

struct ExtensionRequest {
  std::string ide = "auto";
  std::string socket;
  std::string package;  // in place of korun's own
  bool installs = false;
  bool again = false;  // even if that version is installed
  bool dry_run = false;
};

// {ok, ide, status, command, settings}: installs it, and makes the editor's settings lead it to the daemon.
Result<Json> install_ide_extension(const project::Caller& caller, const ExtensionRequest& request);
// {ok, ide, socket, daemon, plugin, issues, actions}. An issue is {code, severity, message}.
Result<Json> manage_ide_extension(const project::Caller& caller, const ExtensionRequest& request);

}  // namespace korun::ops
