#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/run_summary.hpp"
#include "cli/terminal.hpp"

namespace korun {
namespace {

std::vector<Option> run_options(RunRequest& request) {
  return {{"-j,--jobs", &request.queue.jobs, "Work this many tickets at once (default: work.jobs, or 1)"},
          {"--lane", &request.lanes, "Use this lane in place of work.ladder; repeat it to give a ladder"},
          {"--queue-name", &request.queue.queue, "Only tickets of this queue (default: all)"},
          {"--actor", &request.queue.actor, "The name that tickets are assigned to (default: korun)"},
          {"--reset-budget", &request.reset_budget, "Start work.budget.run afresh"}};
}

Result<RunResult> run_and_summarise(const Invocation& invocation, const RunRequest& request) {
  Console console(invocation);
  RunResult result = TRY(run_tickets(console.caller(), request));
  console.finish();
  write_out(run_summary(result));
  return result;
}

Result<int> exit_code_of(const RunResult& result) {
  if (result.error && result.error->fault == Fault::cancelled) {
    return fail(Fault::cancelled, "stopped. Nothing half-done has landed, and the same command goes on from here.");
  }
  if (result.error) return std::unexpected(*result.error);
  if (!result.lane_troubles.empty()) return fail("{}", join(result.lane_troubles, "\n"));
  return std::ranges::find(result.settled, Settled::How::blocked, &Settled::how) == result.settled.end() ? 0 : 1;
}

// The line that koru prints, which scripts read.
void write_queue_status(std::string_view status, const std::string& ticket, const std::string& executor) {
  write_out(fmt::format("koru queue: status={} ticket={} executor={}\n", status,
                        ticket.empty() ? "-" : one_line(ticket), executor.empty() ? "-" : one_line(executor)));
}

std::string_view queue_status_of(Settled::How how) {
  using enum Settled::How;
  if (how == blocked) return "failed";
  return how == landed || how == completed || how == obsolete ? "completed" : "waiting_input";
}

}  // namespace

CommandSpec auto_command() {
  const auto request = std::make_shared<RunRequest>();
  const auto run = [request](const Invocation& invocation) -> Result<int> {
    return exit_code_of(TRY(run_and_summarise(invocation, *request)));
  };
  std::vector<Option> options = {{.names = "--until-idle",
                                  .value = &request->scans,
                                  .help = "Stop when nothing is left to work on",
                                  .required = true},
                                 {"--limit", &request->scan_limit,
                                  fmt::format("File at most this many tickets (default: {})", default_scan_limit)}};
  append(options, run_options(*request));
  return {"auto", "Find what is broken, have it fixed, verify it and land it", options, run};
}

CommandSpec queue_command() {
  struct Arguments {
    RunRequest request;
    bool loop = false;
    bool dry_run = false;
    int max_iterations = 100;
  };
  const auto given = std::make_shared<Arguments>();
  const auto run = [given](const Invocation& invocation) -> Result<int> {
    if (given->dry_run) {
      const auto next = TRY(next_ticket({invocation.folder, invocation.stop}, given->request.queue.queue));
      write_queue_status(next ? "dry_run" : "idle", next ? next->id : "",
                         !next                 ? ""
                         : is_for_lanes(*next) ? "agent"
                                               : next->executor.kind);
      return 0;
    }
    given->request.queue.limit = given->loop ? given->max_iterations : 1;
    const RunResult result = TRY(run_and_summarise(invocation, given->request));
    const Settled last = result.settled.empty() ? Settled() : result.settled.back();
    if (!result.error) write_queue_status(last.id.empty() ? "idle" : queue_status_of(last.how), last.id, last.executor);
    return exit_code_of(result);
  };
  std::vector<Option> options = {
      {"--loop", &given->loop, "Go on until no ticket is ready"},
      {"--max-iterations", &given->max_iterations, "With --loop, work at most this many (default: 100)"},
      {"--dry-run", &given->dry_run, "Only name the ticket that is next"}};
  append(options, run_options(given->request));
  return {"--queue", "Work the next ticket, without scanning", options, run};
}

}  // namespace korun
