#include "faces/cli/commands/commands.hpp"

#include "compat/operation_list.hpp"
#include "faces/cli/compat/compat_commands.hpp"
#include "faces/cli/completion.hpp"
#include "faces/cli/help.hpp"
#include "faces/cli/operation_commands.hpp"
#include "faces/cli/reference.hpp"

namespace korun::cli {

std::vector<CommandSpec> all_commands() {
  std::vector<CommandSpec> commands;
  const auto add = [&](ops::Subject subject, std::vector<CommandSpec> more) {
    for (auto& command : more) commands.emplace_back(std::move(command)).subject = subject;
  };
  add(ops::Subject::setup, {wizard_command(), configure_command(), models_command()});
  add(ops::Subject::work, {loop_command("auto"), queue_command(), worker_command(), fleet_command()});
  add(ops::Subject::work, kill_switch_commands());
  add(ops::Subject::tickets, {ticket_command()});
  add(ops::Subject::changes, {{.name = "gate", .help = "Waive gates"}});
  add(ops::Subject::agent, agent_commands());
  add(ops::Subject::agent, {review_command(), knowledge_command(), starter_command()});
  add(ops::Subject::servers, http_server_commands());
  add(ops::Subject::servers, editor_server_commands());
  add(ops::Subject::servers, {autopilot_command()});
  add(ops::Subject::screens, {observe_command(), replay_command(), vision_command(), mesh_command()});
  add(ops::Subject::help, {help_command(all_commands), reference_command(all_commands), completion_command()});
  add(ops::Subject::compat, {loop_command("autonomous"),
                             multi_repo_command("--command"),
                             multi_repo_command("autoloop"),
                             handoff_command(),
                             tools_command(),
                             watch_command(),
                             git_command(),
                             tagi_command(),
                             dsl_command(),
                             {.name = "queue", .help = "Tidy the queue"}});
  add_operation_commands(commands, compat::all_operations());
  std::ranges::stable_sort(commands, {}, &CommandSpec::subject);
  refuse_sync_flags(commands);
  guard_with_kill_switch(commands);
  post_management_events(commands);
  return commands;
}

}  // namespace korun::cli
