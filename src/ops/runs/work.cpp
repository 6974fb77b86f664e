#include "ops/runs/work.hpp"

#include "ops/runs/kill_switch.hpp"
#include "ops/runs/queue_runner.hpp"
#include "ops/runs/run_observers.hpp"
#include "tickets/command_origin.hpp"
#include "tickets/dependencies.hpp"
#include "tickets/lifecycle.hpp"
#include "tickets/waiver.hpp"

namespace korun::ops {
namespace {

Result<std::string> preview_of(const project::Project& project, const tickets::Ticket& ticket) {
  if (ticket.executor.kind == "api") return executors::describe_api_call(project.store.dry(), ticket);
  if (ticket.executor.kind == "mcp") return executors::describe_mcp_call(project.store.dry(), ticket);
  const std::string text = executors::describe_direct_work(ticket);
  const auto allowed =
      ticket.executor.kind == "shell" ? project.policy.check_command(text, project.folder) : Result<>();
  return allowed ? text : "It would be blocked, as " + allowed.error().message;
}

std::string describe_waiver(const tickets::Ticket& ticket) {
  const Strings gates = tickets::waiver_of(ticket).value_or(tickets::Waiver()).skipped;
  return "a waiver of " + (gates.empty() ? "all gates" : join(gates, ", "));
}

// The turns of scanning and working that make a run until idle.
struct IdleRun {
  project::Project& project;
  const RunRequest& request;
  QueueRunner& runner;
  std::size_t scan_limit;
  std::size_t unfiled = 0;
  Strings switched_off;

  Result<bool> is_on(std::string SwitchedOff::* part) {
    const std::string reason = TRY(request.read_switches(project.folder)).*part;
    add_missing(switched_off, {reason});
    return reason.empty();
  }

  // Gives how many tickets it filed.
  Result<std::size_t> scan() {
    if (!TRY(is_on(&SwitchedOff::scan))) return 0;
    const Context& context = project.context;
    const queue::Filing filing = TRY(file_failures(*TRY(runner.run_env()), scan_limit, context));
    for (const auto& ticket : filing.filed) context.about(ticket.id).emit(events::TicketFiled{ticket.name});
    scan_limit -= filing.filed.size();
    unfiled = filing.remaining();
    return filing.filed.size();
  }

  Result<std::size_t> scan_and_drain() {
    for (bool first = true;; first = false) {
      const std::size_t filed = TRY(scan());
      // Fixing one thing can bring others to light, such as the tests of a package that did not build.
      if (!TRY(is_on(&SwitchedOff::queue)) || (!first && filed == 0) || TRY(runner.drain()) == 0) return 0;
    }
  }
};

}  // namespace

Result<RunResult> run_queue(const project::Caller& caller, const RunRequest& request) {
  // A server outlives the switch, so the run that it starts must look for itself.
  TRY(require_switched_on());
  const KillSwitchWatch watch(caller.stop);
  const auto project =
      TRY(project::Project::open_initialised({caller.folder, watch.token(), caller.sink, caller.confirm}));
  std::unique_ptr<RunObserver> observer;
  RunRequest observed = request;
  observed.queue.on_settled = [&](const queue::Settled& settled) {
    if (observer) observer->ticket_settled(settled);
  };
  const auto runner = TRY(QueueRunner::open(*project, observed));
  project->start_journal();
  if (run_observers().started) observer = run_observers().started(*project, request);
  RunResult result = runner->finish(runner->drain());
  result.with_missing_blockers = tickets_with_missing_blockers(project->store, request.queue.queue);
  if (observer) observer->finished(result);
  return result;
}

Result<RunResult> run_until_idle(const project::Caller& caller, const RunRequest& request) {
  const auto project = TRY(project::Project::open_initialised(caller));
  const auto runner = TRY(QueueRunner::open(*project, request));
  IdleRun run{*project, request, *runner, static_cast<std::size_t>(request.scan_limit)};
  if (TRY(run.is_on(&SwitchedOff::scan)) || TRY(run.is_on(&SwitchedOff::queue))) TRY(runner->run_env());
  RunResult result = runner->finish(run.scan_and_drain());
  result.with_missing_blockers = tickets_with_missing_blockers(project->store, request.queue.queue);
  result.switched_off = run.switched_off;
  result.unfiled = run.unfiled;
  return result;
}

std::vector<queue::Settled> tickets_with_missing_blockers(const tickets::Store& store, const std::string& queue) {
  std::vector<queue::Settled> found;
  for (const auto& [ticket, blocker] :
       tickets::missing_blockers(store, queue).value_or(std::vector<tickets::MissingBlocker>())) {
    found.push_back(queue::settled_as(
        ticket, TicketOutcome::waiting,
        fmt::format("it waits for {}, which does not exist; `korun ticket prune-deps` frees it", blocker)));
  }
  return found;
}

Result<std::vector<queue::Settled>> preview_queue(const project::Caller& caller, const queue::QueueOptions& options) {
  const auto project = TRY(project::Project::open_initialised(caller));
  const Secrets secrets = project->secrets();
  std::vector<queue::Settled> next;
  std::vector<queue::Settled> passed_over;
  for (const auto& ticket : TRY(project->store.dry().ready("current", options.queue))) {
    if (next.size() == options.limit) break;
    if (!options.ticket.empty() && ticket.id != options.ticket) continue;
    const bool workable = tickets::is_for_lanes(ticket) || tickets::runs_outside_sandbox(ticket);
    (workable ? next : passed_over)
        .push_back(queue::settled_as(ticket, workable ? TicketOutcome::previewed : TicketOutcome::waiting,
                                     secrets.mask(without_credentials(TRY(preview_of(*project, ticket))))));
  }
  if (next.empty() && !passed_over.empty()) next.push_back(passed_over.front());
  if (run_observers().previewed) run_observers().previewed(options, next, {caller.stop});
  return next;
}

Result<std::vector<queue::Settled>> trust_open_tickets(const project::Caller& caller) {
  const auto project = TRY(project::Project::open(caller));
  const Secrets secrets = project->secrets();
  auto tickets = project->store.dry().list({.status = tickets::Status::open}).value_or(std::vector<tickets::Ticket>());
  std::erase_if(tickets, std::not_fn(tickets::needs_trust));
  TRY(tickets::CommandOrigin(project->folder, project->store).trust(tickets));
  std::vector<queue::Settled> found;
  for (const auto& ticket : tickets) {
    const auto text = tickets::runs_outside_sandbox(ticket) ? preview_of(*project, ticket) : describe_waiver(ticket);
    found.push_back(queue::settled_as(ticket, TicketOutcome::previewed,
                                      secrets.mask(without_credentials(text ? *text : text.error().message))));
  }
  return found;
}

}  // namespace korun::ops
