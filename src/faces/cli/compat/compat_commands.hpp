#pragma once

#include "faces/cli/command.hpp"

// What the command line has only for the users of koru, planfile and KodRun.

namespace korun::cli {

CommandSpec handoff_command();  // `korun agent`
CommandSpec tools_command();
CommandSpec multi_repo_command(std::string name);
CommandSpec watch_command();
CommandSpec git_command();
CommandSpec tagi_command();
CommandSpec dsl_command();

// Makes the commands that koru reports as management events post one when they end.
void post_management_events(std::vector<CommandSpec>& commands);

// Gives planfile's --sync and --sync-dry-run to the ticket verbs that have them there, and refuses them.
void refuse_sync_flags(std::vector<CommandSpec>& commands);

// KodRun's command lines name no command, or put flags before it: `--model M -- TASK`, `--no-fix test`. Gives them with
// the command first; any other line is left as it is.
Strings with_agent_command_first(Strings arguments);

}  // namespace korun::cli
