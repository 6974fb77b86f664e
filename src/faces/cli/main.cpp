#include "compat/koru/run_log.hpp"
#include "faces/cli/commands/commands.hpp"
#include "faces/cli/compat/compat_commands.hpp"
#include "faces/cli/completion.hpp"
#include "faces/cli/parser.hpp"
#include "faces/cli/terminal.hpp"
#include "ops/changes/git_guard.hpp"
#include "tickets/store/merge_driver.hpp"
#include "util/core/heap.hpp"
#include "util/os/signals.hpp"
#include "workspace/sandbox/overlays.hpp"
#include "workspace/sandbox/relay.hpp"

namespace korun {
namespace {

Result<int> run_program(int argc, char** argv) {
  const Path name = Path(argv[0]).filename();
  Strings arguments(argv + 1, argv + argc);
  if (name == "git") return std::unexpected(ops::become_guarded_git(arguments));
  if (argc > 1 && argv[1] == workspace::relay_flag) return std::unexpected(workspace::become_relayed_command(argv + 2));
  if (argc > 1 && argv[1] == workspace::overlay_flag)
    return std::unexpected(workspace::become_overlaid_command(argv + 2));
  if (argc > 1 && argv[1] == tickets::merge_driver_flag) {
    TRY(tickets::run_merge_driver(Strings(argv + 2, argv + argc)));
    return 0;
  }
  if (argc > 1 && argv[1] == cli::complete_flag) {
    cli::write_completions(cli::all_commands(), Strings(argv + 2, argv + argc));
    return 0;
  }
  keep_freed_memory();
  compat::log_queue_runs();
  const std::stop_token stop = stop_on_signals();
  if (name == "planfile" && arguments.empty()) arguments = {"--help"};
  if (name == "kodrun" && arguments.empty()) arguments = {"chat"};
  return cli::dispatch(cli::all_commands(), cli::with_agent_command_first(std::move(arguments)), stop);
}

}  // namespace
}  // namespace korun

int main(int argc, char** argv) {
  using namespace korun;
  const auto code = run_program(argc, argv);
  if (code) return *code;
  cli::write_out(fmt::format("korun: {}\n", printable(code.error().message)), stderr);
  if (code.error().fault == Fault::cancelled) return 130;
  return code.error().fault == Fault::bad_input ? 2 : 1;
}
