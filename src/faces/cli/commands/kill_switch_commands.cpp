#include "faces/cli/commands/commands.hpp"
#include "faces/cli/terminal.hpp"
#include "ops/runs/kill_switch.hpp"

namespace korun::cli {
namespace {

int report_switched_off(const Error& error) {
  write_out(fmt::format("korun: {}\n", journal::one_line(error.message)), stderr);
  return 3;
}

void stop_when_switched_off(CommandSpec& command, const std::string& words) {
  static const Strings working = {"--queue",
                                  "auto up",
                                  "auto safe-up",
                                  "autonomous up",
                                  "autonomous safe-up",
                                  "autoloop",
                                  "--command",
                                  "worker",
                                  "chat",
                                  "acp",
                                  "build",
                                  "test",
                                  "lint",
                                  "fix",
                                  "review",
                                  "replay",
                                  "agent",
                                  "autopilot daemon",
                                  "autopilot drive",
                                  "autopilot handoff"};
  for (auto& each : command.subcommands) stop_when_switched_off(each, fmt::format("{} {}", words, each.name));
  if (!has(working, words)) return;
  command.run = [run = std::move(command.run)](Invocation invocation) -> Result<int> {
    if (const auto allowed = ops::require_switched_on(); !allowed) return report_switched_off(allowed.error());
    const ops::KillSwitchWatch watch(invocation.stop);
    invocation.stop = watch.token();
    auto code = run(invocation);
    const auto allowed = ops::require_switched_on();
    const bool was_stopped = code ? watch.token().stop_requested() : code.error().fault == Fault::cancelled;
    return allowed || !was_stopped ? code : report_switched_off(allowed.error());
  };
}

CommandSpec off_command() {
  const auto given = std::make_shared<std::pair<std::string, bool>>();
  const auto run = [given](const Invocation&) -> Result<int> {
    TRY(ops::set_kill_switch(given->first));
    if (given->second) write_out("note: --no-stop has no effect in korun, whose loops stop by themselves\n", stderr);
    write_out("Work is switched off in all your projects, and what runs now stops. `korun on` switches it on.\n");
    return 0;
  };
  return {"off",
          "Stop korun and koru from working, in all your projects",
          {{"--reason", &given->first, "Why"}, {"--no-stop", &given->second}},
          run};
}

CommandSpec on_command() {
  const auto run = [](const Invocation&) -> Result<int> {
    TRY(ops::clear_kill_switch());
    TRY(ops::require_switched_on());
    write_out("Work is switched on. Start again any loop that was stopped.\n");
    return 0;
  };
  return {"on", "Let them work again", {}, run};
}

CommandSpec switch_status_command() {
  const auto as_json = std::make_shared<bool>();
  const auto run = [as_json](const Invocation&) -> Result<int> {
    const auto allowed = ops::require_switched_on();
    if (!*as_json) write_out(allowed ? "Work is switched on.\n" : journal::one_line(allowed.error().message) + "\n");
    if (*as_json)
      write_json({{"disabled", !allowed},
                  {"killswitch_path", ops::kill_switch_file().string()},
                  {"killswitch", ops::kill_switch_record()},
                  {"env_override", !allowed && !path_exists(ops::kill_switch_file())}});
    return 0;
  };
  return {"status", "Say whether work is switched on", {{"--json", as_json.get(), "As JSON"}}, run};
}

}  // namespace

std::vector<CommandSpec> kill_switch_commands() { return {off_command(), on_command(), switch_status_command()}; }

void guard_with_kill_switch(std::vector<CommandSpec>& commands) {
  for (auto& command : commands) stop_when_switched_off(command, command.name);
}

}  // namespace korun::cli
