#pragma once

#include "faces/cli/command.hpp"

namespace korun {

// The commands that look over a project and its set-up.
std::vector<CommandSpec> upkeep_commands();

CommandSpec topology_command();
CommandSpec observe_command();
CommandSpec replay_command();
CommandSpec doctor_command(std::string name);
CommandSpec multi_repo_command(std::string name);
CommandSpec configure_command();
CommandSpec init_ci_command();
CommandSpec git_command();
CommandSpec tagi_command();
CommandSpec dsl_command();

}  // namespace korun
