#pragma once

#include "faces/cli/command.hpp"

namespace korun {

CommandSpec init_command();
CommandSpec init_agent_lane_command();
CommandSpec trust_command();

CommandSpec brief_command();
CommandSpec context_command();
CommandSpec agent_command();
CommandSpec tools_command();
CommandSpec runtime_context_command();

CommandSpec loop_command(const std::string& name);
CommandSpec queue_command();
CommandSpec scan_command();

CommandSpec task_command();
CommandSpec accept_command();
CommandSpec reject_command();
CommandSpec undo_command();
CommandSpec redo_command();
CommandSpec retry_command();
CommandSpec gate_command();

CommandSpec show_command();
CommandSpec report_command();
CommandSpec ticket_command();

inline Option ticket_id_option(std::string* id) {
  return {.names = "id", .value = id, .help = "The ticket, such as PLF-001", .required = true};
}

}  // namespace korun
