#pragma once

#include "cli/command.hpp"

namespace korun {

CommandSpec init_command();
CommandSpec trust_command();

CommandSpec auto_command();
CommandSpec queue_command();
CommandSpec scan_command();

CommandSpec task_command();
CommandSpec accept_command();
CommandSpec reject_command();
CommandSpec undo_command();
CommandSpec retry_command();
CommandSpec gate_command();

CommandSpec show_command();
CommandSpec report_command();
CommandSpec ticket_command();

inline Option ticket_id_option(std::string* id) {
  return {.names = "id", .value = id, .help = "The ticket, such as PLF-001", .required = true};
}

}  // namespace korun
