#pragma once

#include "util/process/process.hpp"

// Lets a sandbox with no network reach chosen ports of this machine's loopback. Inside, korun listens on those ports,
// hands the listening sockets out through descriptor 3 and becomes the command. Outside, it forwards their connections.
namespace korun::workspace {

constexpr std::string_view relay_flag = "--relay-ports";

// What goes between korun's own path and the command.
Strings relay_arguments(const std::vector<int>& ports);
// The outer half.
Result<Exit> run_with_relay(Command command, const Scope& scope);
// The inner half; `arguments` are those after relay_flag. Returns only on failure.
Error become_relayed_command(char** arguments);

}  // namespace korun::workspace
