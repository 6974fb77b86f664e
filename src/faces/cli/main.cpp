#include "faces/cli/announced.hpp"
#include "faces/cli/commands/agent_commands.hpp"
#include "faces/cli/commands/autopilot_commands.hpp"
#include "faces/cli/commands/commands.hpp"
#include "faces/cli/commands/fleet_commands.hpp"
#include "faces/cli/commands/kill_switch_commands.hpp"
#include "faces/cli/commands/knowledge_commands.hpp"
#include "faces/cli/commands/models_command.hpp"
#include "faces/cli/commands/review_command.hpp"
#include "faces/cli/commands/serve_commands.hpp"
#include "faces/cli/commands/server_commands.hpp"
#include "faces/cli/commands/upkeep_commands.hpp"
#include "faces/cli/commands/wizard_command.hpp"
#include "faces/cli/compat/backlog_commands.hpp"
#include "faces/cli/completion.hpp"
#include "faces/cli/parser.hpp"
#include "faces/cli/reference.hpp"
#include "faces/cli/terminal.hpp"
#include "ops/changes/git_guard.hpp"
#include "tickets/store/merge_driver.hpp"
#include "util/core/heap.hpp"
#include "util/os/signals.hpp"
#include "workspace/sandbox/overlays.hpp"
#include "workspace/sandbox/relay.hpp"

namespace korun {
namespace {

std::vector<CommandSpec> all_commands() {
  std::vector<CommandSpec> commands;
  for (const auto make :
       {brief_command, init_agent_lane_command, init_command, context_command, queue_command, task_command,
        show_command, accept_command, reject_command, undo_command, redo_command, retry_command, report_command,
        trust_command, gate_command, agent_command, tools_command, runtime_context_command}) {
    commands.push_back(make());
  }
  for (const char* name : {"auto", "autonomous"}) commands.push_back(loop_command(name));
  std::ranges::move(agent_commands(), std::back_inserter(commands));
  std::ranges::move(backlog_commands(), std::back_inserter(commands));
  std::ranges::move(upkeep_commands(), std::back_inserter(commands));
  std::ranges::move(server_commands(), std::back_inserter(commands));
  std::ranges::move(serve_commands(), std::back_inserter(commands));
  std::ranges::move(kill_switch_commands(), std::back_inserter(commands));
  commands.push_back(starter_command());
  commands.push_back(knowledge_command());
  commands.push_back(review_command());
  commands.push_back(models_command());
  commands.push_back(worker_command());
  commands.push_back(fleet_command());
  commands.push_back(wizard_command());
  commands.push_back(autopilot_command());
  commands.push_back(ide_router_command());
  commands.push_back(completion_command());
  commands.push_back(reference_command(all_commands));
  obey_kill_switch(commands);
  announce_to_management(commands);
  return commands;
}

Result<int> run_program(int argc, char** argv) {
  const Path name = Path(argv[0]).filename();
  Strings arguments(argv + 1, argv + argc);
  if (name == "git") return std::unexpected(become_guarded_git(arguments));
  if (argc > 1 && argv[1] == relay_flag) return std::unexpected(become_relayed_command(argv + 2));
  if (argc > 1 && argv[1] == overlay_flag) return std::unexpected(become_overlaid_command(argv + 2));
  if (argc > 1 && argv[1] == merge_driver_flag) {
    TRY(run_merge_driver(Strings(argv + 2, argv + argc)));
    return 0;
  }
  if (argc > 1 && argv[1] == complete_flag) {
    write_completions(all_commands(), Strings(argv + 2, argv + argc));
    return 0;
  }
  keep_freed_memory();
  const std::stop_token stop = stop_on_signals();
  if (name == "planfile" && arguments.empty()) arguments = {"--help"};
  if (name == "kodrun" && arguments.empty()) arguments = {"chat"};
  const Strings everyday = {"wizard", "--init", "auto", "serve", "chat", "task",    "ticket", "show",
                            "accept", "reject", "undo", "retry", "",     "--queue", "scan",   "doctor"};
  return dispatch(all_commands(), everyday, with_agent_command_first(std::move(arguments)), stop);
}

}  // namespace
}  // namespace korun

int main(int argc, char** argv) {
  using namespace korun;
  const auto code = run_program(argc, argv);
  if (code) return *code;
  write_out(fmt::format("korun: {}\n", printable(code.error().message)), stderr);
  if (code.error().fault == Fault::cancelled) return 130;
  return code.error().fault == Fault::bad_input ? 2 : 1;
}
