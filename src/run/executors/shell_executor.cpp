#include "run/executors/direct_executor.hpp"
#include "util/core/hash.hpp"
#include "util/process/process.hpp"

namespace korun::executors {
namespace {

// In koru's format.
std::string shell_run_note(int code, const std::string& out, const std::string& err) {
  constexpr std::size_t most = 4000;
  const auto section = [](const std::string& text) { return text.empty() ? "(empty)" : head_and_tail(text, most); };
  const Json facts = {{"exit_code", code},
                      {"run_id", random_hex(8)},
                      {"stderr_chars", err.size()},
                      {"stdout_chars", out.size()},
                      {"truncated", std::max(out.size(), err.size()) > most}};
  return fmt::format("KORU-SHELL-RUN {}\n--- stdout ---\n{}\n\n--- stderr ---\n{}", dump_json(facts), section(out),
                     section(err));
}

Result<ExecutorResult> run_shell_ticket(const ExecutorEnv& executor_env, const tickets::Ticket& ticket,
                                        const Context& context) {
  const std::string script = describe_direct_work(ticket);
  if (script.empty()) return fail("it has neither inputs.script nor executor.handler to run");
  TRY(executor_env.policy.check_command(script, executor_env.project));
  context.progress("running its script");
  Command command{.argv = {"sh", "-c", script},
                  .cwd = executor_env.project,
                  .environment = executor_env.environment,
                  .timeout = std::chrono::hours(1),
                  .streams = Command::Streams::separate};
  command.environment["KORUN_TICKET"] = ticket.id;
  const Exit exit = TRY(run_process(command, context));
  const std::string out = executor_env.cleaned(exit.out);
  const std::string err = executor_env.cleaned(exit.err);
  const std::string output(trim(out + err));
  ExecutorResult end{.summary = "its script succeeded",
                     .result = {{"exit_code", exit.code}, {"output", head_and_tail(output, 4000)}},
                     .note = shell_run_note(exit.code, out, err)};
  if (exit.code != 0)
    end.failure =
        fmt::format("its script exited with {}{}{}", exit.code, output.empty() ? "" : ": ", head_and_tail(output, 500));
  if (exit.timed_out) end.failure = "its script was stopped after an hour";
  return end;
}

}  // namespace

queue::Executor shell_executor(const ExecutorEnv& executor_env) {
  return direct_executor(executor_env, std::bind_front(run_shell_ticket, std::cref(executor_env)));
}

}  // namespace korun::executors
