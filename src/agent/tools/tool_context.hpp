#pragma once

#include "config/policy.hpp"
#include "config/tool_settings.hpp"
#include "project/checks.hpp"
#include "util/process/process.hpp"
#include "util/secrets/secrets.hpp"

namespace korun::tools {

struct ShellCall {
  std::string script;  // for bash, in the project's folder
  Duration timeout = std::chrono::minutes(5);
  bool read_only = false;  // the project's files cannot be written
  bool network = false;
  std::function<void(std::string_view)> on_output;  // each piece as it arrives, with no secret masked
  std::string input;
};

// All of it comes from the model, so show it only through `printable`.
struct PermissionQuestion {
  std::string tool;
  std::string subject;  // the path, the command, the URL or the arguments
  std::string diff;     // of an edit
  std::string reason;   // why it needs a question, such as "it uses the network"
};

struct PermissionAnswer {
  enum class Kind {
    once,
    always,  // for this conversation: any edit by this tool, this very command, this site, or this MCP tool
    deny,
    amend,  // it is not done, and the model is told `text`
  };

  Kind kind = Kind::deny;
  std::string text;
};

// The project as an agent's tools reach it.
struct ToolContext {
  Path folder;        // where the project's files are on this machine
  Path shown_folder;  // where the model and the shell see them; absolute paths under it are accepted
  // Sandboxed, with forbidden files hidden and secrets masked in the result. Any thread may call it.
  std::function<Result<Exit>(const ShellCall&, const Scope&)> shell;
  config::Policy policy;
  config::ToolSettings settings;
  const project::Checks* checks = nullptr;  // the project's toolchains and gates
  Secrets secrets;                          // masked in every outcome
  Strings read_only;                        // more paths that the file tools may not change; a folder's ends in a slash
  // Called for one question at a time, from any thread. Without it edits and sandboxed commands run unasked, and all
  // else that needs a question is refused.
  std::function<PermissionAnswer(const PermissionQuestion&)> ask;
  std::function<void(const std::string& diff)> on_edit;  // if set, told of each edit that is about to be made
  // If set, each write of a file tool is made through it, with all the paths that it may change.
  std::function<Result<>(const Strings& paths, const std::function<Result<>()>& write)> around_write;
};

}  // namespace korun::tools
