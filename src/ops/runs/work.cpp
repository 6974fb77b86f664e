#include "ops/runs/work.hpp"

#include "config/topology.hpp"
#include "ops/runs/kill_switch.hpp"
#include "ops/runs/management.hpp"
#include "ops/runs/queue_runner.hpp"
#include "ops/runs/run_log.hpp"
#include "tickets/command_origin.hpp"
#include "tickets/dependencies.hpp"
#include "tickets/lifecycle.hpp"
#include "tickets/waiver.hpp"

namespace korun {
namespace {

Result<std::string> preview_of(const Project& project, const Ticket& ticket) {
  if (ticket.executor.kind == "api") return describe_api_call(project.store.dry(), ticket);
  if (ticket.executor.kind == "mcp") return describe_mcp_call(project.store.dry(), ticket);
  const std::string text = describe_direct_work(ticket);
  const auto allowed =
      ticket.executor.kind == "shell" ? project.policy.check_command(text, project.folder) : Result<>();
  return allowed ? text : "It would be blocked, as " + allowed.error().message;
}

std::string describe_waiver(const Ticket& ticket) {
  const Strings gates = waiver_of(ticket).value_or(Waiver()).skipped;
  return "a waiver of " + (gates.empty() ? "all gates" : join(gates, ", "));
}

// The turns of scanning and working that make a run until idle.
struct IdleRun {
  Project& project;
  QueueRunner& runner;
  std::size_t scan_limit;
  std::size_t unfiled = 0;
  Strings switched_off;

  // Read each time, as a run may take all night.
  Result<bool> is_on(std::string_view pipeline) {
    const std::string reason = TRY(load_topology(project.folder)).why_off(pipeline);
    add_missing(switched_off, {reason});
    return reason.empty();
  }

  // Gives how many tickets it filed.
  Result<std::size_t> scan() {
    if (!TRY(is_on("scan:on-change"))) return 0;
    const Context& context = project.context;
    const RunEnv& run_env = *TRY(runner.run_env());
    const Filing filing = TRY(file_failures(run_env, TRY(run_env.checkout.recent_snapshot(context)), true, scan_limit,
                                            std::string(scan_source), context));
    for (const auto& ticket : filing.filed) context.about(ticket.id).emit(events::TicketFiled{ticket.name});
    scan_limit -= filing.filed.size();
    unfiled = filing.remaining();
    return filing.filed.size();
  }

  Result<std::size_t> scan_and_drain() {
    for (bool first = true;; first = false) {
      const std::size_t filed = TRY(scan());
      // Fixing one thing can bring others to light, such as the tests of a package that did not build.
      if (!TRY(is_on("autoloop:queue")) || (!first && filed == 0) || TRY(runner.drain()) == 0) return 0;
    }
  }
};

}  // namespace

Result<RunResult> run_queue(const Caller& caller, const RunRequest& request) {
  // A server outlives the switch, so the run that it starts must look for itself.
  TRY(require_switched_on());
  const KillSwitchWatch watch(caller.stop);
  const auto project = TRY(Project::open_initialised({caller.folder, watch.token(), caller.sink, caller.confirm}));
  std::optional<RunLog> log;
  RunRequest logged = request;
  logged.queue.on_settled = [&](const Settled& settled) { log->add(settled); };
  const auto runner = TRY(QueueRunner::gather(*project, logged));
  project->start_journal();
  log.emplace(*project, request);
  RunResult result = runner->finish(runner->drain());
  result.stranded = stranded_tickets(project->store, request.queue.queue);
  log->finish(result);
  return result;
}

Result<RunResult> run_until_idle(const Caller& caller, const RunRequest& request) {
  const auto project = TRY(Project::open_initialised(caller));
  RunRequest obeying = request;
  obeying.obeys_topology = true;
  const auto runner = TRY(QueueRunner::gather(*project, obeying));
  IdleRun run{*project, *runner, static_cast<std::size_t>(request.scan_limit)};
  if (TRY(run.is_on("scan:on-change")) || TRY(run.is_on("autoloop:queue"))) TRY(runner->run_env());
  RunResult result = runner->finish(run.scan_and_drain());
  result.stranded = stranded_tickets(project->store, request.queue.queue);
  result.switched_off = run.switched_off;
  result.unfiled = run.unfiled;
  return result;
}

std::vector<Settled> stranded_tickets(const Store& store, const std::string& queue) {
  std::vector<Settled> stranded;
  for (const auto& [ticket, blocker] : missing_blockers(store, queue).value_or(std::vector<MissingBlocker>())) {
    stranded.push_back(
        settled_as(ticket, TicketOutcome::waiting,
                   fmt::format("it waits for {}, which does not exist; `korun ticket prune-deps` frees it", blocker)));
  }
  return stranded;
}

Result<std::vector<Settled>> preview_queue(const Caller& caller, const QueueOptions& options) {
  const auto project = TRY(Project::open_initialised(caller));
  const Secrets secrets = project->secrets();
  std::vector<Settled> next;
  std::vector<Settled> passed_over;
  for (const auto& ticket : TRY(project->store.dry().ready("current", options.queue))) {
    if (next.size() == options.limit) break;
    if (!options.ticket.empty() && ticket.id != options.ticket) continue;
    const bool workable = is_for_lanes(ticket) || runs_outside_sandbox(ticket);
    (workable ? next : passed_over)
        .push_back(settled_as(ticket, workable ? TicketOutcome::previewed : TicketOutcome::waiting,
                              secrets.mask(without_credentials(TRY(preview_of(*project, ticket))))));
  }
  if (next.empty() && !passed_over.empty()) next.push_back(passed_over.front());
  const std::string status(next.empty() ? "idle" : queue_status_of(next.front()));
  post_management_event({"queue",
                         "completed",
                         status,
                         "a dry run",
                         options.queue,
                         {{"dry_run", true}, {"ticket_id", next.empty() ? "" : next.front().id}}},
                        {caller.stop});
  return next;
}

Result<std::vector<Settled>> trust_open_tickets(const Caller& caller) {
  const auto project = TRY(Project::open(caller));
  const Secrets secrets = project->secrets();
  auto tickets = project->store.dry().list({.status = Status::open}).value_or(std::vector<Ticket>());
  std::erase_if(tickets, std::not_fn(needs_trust));
  TRY(CommandOrigin(project->folder, project->store).trust(tickets));
  std::vector<Settled> found;
  for (const auto& ticket : tickets) {
    const auto text = runs_outside_sandbox(ticket) ? preview_of(*project, ticket) : describe_waiver(ticket);
    found.push_back(settled_as(ticket, TicketOutcome::previewed,
                               secrets.mask(without_credentials(text ? *text : text.error().message))));
  }
  return found;
}

std::string_view queue_status_of(const Settled& settled) {
  using enum TicketOutcome;
  if (settled.how == previewed) return "dry_run";
  if (settled.how == landed || settled.how == completed || settled.how == obsolete) return "completed";
  if (settled.how != blocked && (settled.executor == "human" || settled.executor == "agent")) return "waiting_input";
  return has(Strings{"agent", "shell", "api", "llm", "mcp"}, settled.executor) ? "failed" : "unsupported_executor";
}

QueueTally tally_of(const RunResult& result) {
  QueueTally tally;
  for (const auto& each : result.settled) {
    tally.last = each;
    tally.last_status = queue_status_of(each);
    (tally.last_status == "completed"       ? tally.completed
     : tally.last_status == "waiting_input" ? tally.waiting
                                            : tally.failed)
        .push_back(each.id);
  }
  if (!result.drained) return tally;
  // A run that went on to the end is judged by what it left open.
  tally.last_status = tally.waiting.empty() ? "idle" : "waiting_input";
  for (const auto& each : result.settled) {
    if (each.how == TicketOutcome::waiting && has(tally.failed, each.id)) tally.last_status = queue_status_of(each);
  }
  return tally;
}

Json QueueTally::to_json() const {
  return {{"iterations", completed.size() + failed.size() + waiting.size()},
          {"completed", completed},
          {"failed", failed},
          {"waiting", waiting},
          {"last_status", last_status}};
}

std::string QueueTally::summary() const {
  return fmt::format("iterations={} completed={} failed={} waiting={} last_status={}{}",
                     completed.size() + failed.size() + waiting.size(), completed.size(), failed.size(), waiting.size(),
                     last_status, waiting.empty() ? "" : " waiting_ticket=" + waiting.front());
}

}  // namespace korun
