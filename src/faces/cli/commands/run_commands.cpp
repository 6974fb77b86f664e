#include "compat/koru/pipelines.hpp"
#include "compat/koru/queue_status.hpp"
#include "faces/cli/commands/commands.hpp"
#include "faces/cli/console.hpp"
#include "faces/cli/run_options.hpp"
#include "faces/cli/run_summary.hpp"
#include "faces/cli/terminal.hpp"
#include "ops/tickets/agent_tickets.hpp"

namespace korun::cli {
namespace {

Result<> check_ending(const ops::RunResult& result) {
  if (result.error && result.error->fault == Fault::cancelled) {
    return fail(Fault::cancelled, "stopped. Nothing half-done has landed, and the same command goes on from here.");
  }
  if (result.error) return std::unexpected(*result.error);
  if (!result.lane_troubles.empty()) return fail("{}", join(result.lane_troubles, "\n"));
  return {};
}

// The line that koru prints, which scripts read.
void write_queue_status(const queue::Settled& settled) {
  const bool idle = settled.id.empty();
  write_out(fmt::format("koru queue: status={} ticket={} executor={}\n",
                        idle ? "idle" : compat::queue_status_of(settled), idle ? "-" : journal::one_line(settled.id),
                        idle ? "-" : journal::one_line(settled.executor)));
}

struct QueueArguments {
  ops::RunRequest request;
  bool loop = false;
  bool dry_run = false;
  bool interactive = false;
  int max_iterations = 100;
};

Result<int> run_queue_command(QueueArguments& given, const Invocation& invocation) {
  ops::RunRequest& request = given.request;
  request.queue.limit = given.loop ? given.max_iterations : 1;
  if (!request.queue.ticket.empty()) TRY(ops::require_ready({invocation.folder, invocation.stop}, request.queue));
  if (given.dry_run) {
    const auto next = TRY(ops::preview_queue({invocation.folder, invocation.stop}, request.queue));
    if (next.empty()) write_queue_status({});
    for (const auto& each : next) {
      write_queue_status(each);
      write_out(shorten(journal::one_line(each.reason), 300) + "\n");
    }
    return 0;
  }
  Console console(invocation);
  if (given.interactive) request.ask = std::bind_front(&Console::ask_at_length, &console);
  const ops::RunResult result = TRY(ops::run_queue(console.caller(), request));
  console.finish();
  write_out(run_summary(result));
  const compat::QueueTally tally = compat::tally_of(result);
  if (!result.error) write_queue_status(tally.last);
  if (!result.error && given.loop) write_out(fmt::format("koru queue loop: {}\n", journal::one_line(tally.summary())));
  TRY(check_ending(result));
  // For the tickets that koru runs too, the last result decides, as it does there.
  const auto lane_failed = [](const queue::Settled& each) {
    return each.executor == "agent" && each.how == TicketOutcome::blocked;
  };
  return std::ranges::any_of(result.settled, lane_failed) || tally.last_status == "failed" ||
                 tally.last_status == "unsupported_executor"
             ? 1
             : 0;
}

}  // namespace

std::vector<Option> run_options(ops::RunRequest& request) {
  return {{"-j,--jobs,--concurrency", &request.queue.jobs, "Work this many tickets at once (default: work.jobs, or 1)"},
          {"--lane", &request.lanes, "Use this lane in place of work.ladder; repeat it to give a ladder"},
          {"--queue-name", &request.queue.queue, "Only tickets of this queue (default: all)"},
          {"--actor", &request.queue.actor, "The name that tickets are assigned to (default: koru-shell)"},
          {"--reset-budget", &request.reset_budget, "Start work.budget.run afresh"}};
}

Result<int> run_until_idle_and_summarise(const Invocation& invocation, ops::RunRequest request) {
  request.read_switches = compat::read_pipeline_switches;
  Console console(invocation);
  const ops::RunResult result = TRY(ops::run_until_idle(console.caller(), request));
  console.finish();
  write_out(run_summary(result));
  TRY(check_ending(result));
  return std::ranges::count(result.settled, TicketOutcome::blocked, &queue::Settled::how) == 0 ? 0 : 1;
}

CommandSpec queue_command() {
  const auto given = std::make_shared<QueueArguments>();
  std::vector<Option> options = {
      {"--loop", &given->loop, "Go on until no ticket is ready"},
      {"--max-iterations", &given->max_iterations, "With --loop, work at most this many (default: 100)"},
      {"--interactive", &given->interactive, "Ask for the answers to people's tickets; Ctrl-D ends an answer"},
      {"--ticket", &given->request.queue.ticket, "Work only this ticket"},
      {"--dry-run", &given->dry_run, "Only say what would be done"},
      {"!--no-log", &given->request.logs, "Write no log under .planfile/.koru/runs"}};
  append(options, run_options(given->request));
  return {"--queue", "Work the next ticket, without scanning", options,
          [given](const Invocation& invocation) { return run_queue_command(*given, invocation); }};
}

}  // namespace korun::cli
