#pragma once

#include <mutex>
#include <set>

#include "agent/tools/tool_context.hpp"
#include "util/formats/url.hpp"

namespace korun::tools {

// What a tool is about to do.
struct ToolAction {
  enum class Kind {
    read,
    edit,
    command,  // in the sandbox, which can keep it from writing
    install,  // a command with the network
    fetch,
    outside,  // on an MCP server
  };

  Kind kind = Kind::read;
  std::string subject;                // what the tool's own rules are matched with
  Strings paths;                      // if there are any, the rules are matched with these instead
  std::string script;                 // judged by the policy and by the rules for bash
  std::function<std::string()> diff;  // of an edit
  bool harmless = false;              // it changes nothing, so every mode has it
  bool approved = false;              // by the settings, so that only a deny rule or the mode stops it
};

// Decides by the policy, then the deny rules, the mode and the allow rules, and asks the user about what is left.
class Permissions {
 public:
  explicit Permissions(const ToolContext& tool_context) : tool_context_(tool_context) {}

  config::Mode mode() const { return mode_; }
  void set_mode(config::Mode mode) { mode_ = mode; }

  // The error tells the model why not. Threads may call it at once.
  Result<> require(const std::string& tool, const ToolAction& action);
  // Whether a rule denies every use of the tool.
  bool bars(const std::string& tool) const;
  // Whether an allow rule for web_fetch matches, and spells out the host.
  bool allows_private(const Url& url) const;

 private:
  struct Doubt {
    std::string reason;
    bool passes_unattended = false;
  };

  // Empty if it is allowed; an error if it is denied.
  Result<std::optional<Doubt>> decide(const std::string& tool, const ToolAction& action) const;
  Result<> ask(const std::string& tool, const ToolAction& action, const std::string& reason);

  const ToolContext& tool_context_;
  config::Mode mode_ = config::Mode::edit;
  std::mutex asking_;
  std::set<std::string> granted_;  // under asking_
};

}  // namespace korun::tools
