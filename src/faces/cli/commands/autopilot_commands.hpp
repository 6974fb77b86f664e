#pragma once

#include <memory>

#include "faces/cli/command.hpp"

namespace korun::cli {

// The actions of `autopilot` that set a machine up. `socket` is the value of --socket.
std::vector<CommandSpec> autopilot_setup_actions(const std::shared_ptr<std::string>& socket);

inline Option ide_option(std::string* ide) {
  return {"--ide", ide, "antigravity, windsurf, vscode, vscodium, cursor, jetbrains or zed (default: auto)"};
}

// Prints it with its keys sorted, and gives the exit code that its `ok` calls for.
int write_autopilot_reply(const Json& reply);
// A line for each.
std::string running_ides_text(const Json& ides);

}  // namespace korun::cli
