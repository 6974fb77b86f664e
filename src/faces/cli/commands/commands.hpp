#pragma once

#include "faces/cli/command.hpp"
#include "ops/setup/wizard.hpp"

// The commands that only the command line has. Most ask questions, run until they are stopped, or print as they go. One
// that takes arguments and gives a result is better declared as an Operation.

namespace korun::cli {

// With a command for each operation that declares one, in the order of their subjects.
std::vector<CommandSpec> all_commands();

CommandSpec wizard_command();
CommandSpec configure_command();
CommandSpec models_command();

CommandSpec loop_command(const std::string& name);
CommandSpec queue_command();
CommandSpec worker_command();
CommandSpec fleet_command();
std::vector<CommandSpec> kill_switch_commands();  // off, on and status

CommandSpec ticket_command();

std::vector<CommandSpec> agent_commands();  // chat, build, test, lint and fix
CommandSpec review_command();
CommandSpec knowledge_command();
CommandSpec starter_command();

std::vector<CommandSpec> http_server_commands();    // serve, local-serve and api
std::vector<CommandSpec> editor_server_commands();  // mcp-serve, acp and init-ide
CommandSpec mcp_serve_command(std::string name);
CommandSpec autopilot_command();

CommandSpec observe_command();
std::vector<CommandSpec> observe_actions();  // those of `observe`, except `trace`
CommandSpec replay_command();
CommandSpec mesh_command();
CommandSpec vision_command();

// Makes the commands that set agents or tickets to work refuse to start, and stop, while the switch is set. They then
// exit with 3, as koru's do.
void guard_with_kill_switch(std::vector<CommandSpec>& commands);

// On a terminal, in a folder that is no project yet, unless KORU_AUTO_SKIP_WIZARD is set.
void hint_at_wizard(const Path& folder);

// The dashboard on loopback, opened at its wizard.
Result<int> serve_wizard(const Invocation& invocation, ops::WizardSetup setup, int port, bool opens_browser);

inline Option ticket_id_option(std::string* id) {
  return {.names = "id", .value = id, .help = "The ticket, such as PLF-001", .required = true};
}

}  // namespace korun::cli
