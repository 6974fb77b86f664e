#include "compat/koru/post_run_verify.hpp"

#include "util/process/process.hpp"

namespace korun::compat {
namespace {

constexpr std::string_view verify_failure_mark = "post_run_verify failed";

Result<Exit> first_failure(const executors::ExecutorEnv& executor_env, const Strings& commands,
                           const Context& context) {
  for (const auto& script : commands) {
    context.progress("verifying: " + script);
    Exit exit = TRY(run_process(
        {.argv = {"sh", "-c", script}, .cwd = executor_env.project, .timeout = std::chrono::hours(1)}, context));
    if (!exit.succeeded()) return exit;
  }
  return Exit();
}

// Gives koru's outcome for each ticket.
Result<Json> verify_closed(const executors::ExecutorEnv& executor_env, const config::PostVerifySettings& settings,
                           const Strings& ids, const Context& context) {
  if (const std::string obstacle = TRY(executor_env.lacks_trust()); !obstacle.empty())
    return fail("post_run_verify: {}", obstacle);
  const Exit exit = TRY(first_failure(executor_env, settings.commands, context));
  const std::string detail = head_and_tail(executor_env.cleaned(trim(exit.out)), settings.output_limit);
  const std::string reason = fmt::format("{} (exit {}): {}", verify_failure_mark, exit.code, detail);
  Json outcomes = Json::array();
  for (const auto& id : ids) {
    Json& outcome = outcomes.emplace_back(Json{{"ticket_id", id}, {"ok", exit.succeeded()}, {"action", "verified"}});
    if (exit.succeeded()) continue;
    bool blocks = settings.blocks;
    TRY(tickets::update_work(executor_env.store, id, [&](tickets::Ticket& ticket, tickets::WorkHistory& history) {
      const auto earlier = std::ranges::count_if(ticket.outputs.notes,
                                                 [](const auto& note) { return note.contains(verify_failure_mark); });
      blocks = blocks || earlier % 3 == 2;
      tickets::set_next_status(ticket, history, blocks ? tickets::NextStatus::blocked : tickets::NextStatus::queued,
                               reason);
      if (!blocks) ticket.outputs.notes.push_back(reason);
    }));
    outcome.update({{"action", blocks ? "blocked" : "reopened"}, {"detail", detail}, {"exit_code", exit.code}});
    context.about(id).emit(
        events::TicketSettled{.how = blocks ? TicketOutcome::blocked : TicketOutcome::reopened, .reason = reason});
  }
  return outcomes;
}

}  // namespace

Result<bool> PostRunVerify::verify(const ops::CycleContext& cycle, const std::vector<tickets::Ticket>& closed,
                                   const std::string& event) {
  Strings ids;
  for (const auto& ticket : closed) {
    if (verified_.insert(ticket.id + ' ' + ticket.execution.finished_at).second) ids.push_back(ticket.id);
  }
  if (ids.empty()) return true;
  const project::Project& project = cycle.project;
  const Json outcomes = TRY(verify_closed(cycle.executor_env, project.settings.post_verify, ids, project.context));
  const bool passed = outcomes[0]["ok"] == true;
  report_.send(event,
               {{"ticket_count", ids.size()}, {"failed_count", passed ? 0 : ids.size()}, {"outcomes", outcomes}});
  return passed;
}

Result<> PostRunVerify::check_closed_by_others(const ops::CycleContext& cycle) {
  const config::PostVerifySettings& settings = cycle.project.settings.post_verify;
  if (settings.commands.empty() || settings.outside_window == Duration::zero()) return {};
  auto closed = TRY(cycle.project.store.list({.sprint = "all", .status = tickets::Status::done}));
  std::erase_if(closed, [since = iso_time(now() - settings.outside_window)](const tickets::Ticket& each) {
    return (each.execution.finished_at.empty() ? each.updated_at : each.execution.finished_at) < since;
  });
  TRY(verify(cycle, closed, "PostRunVerifyIdeCompleted"));
  return {};
}

Result<> PostRunVerify::check_closed_by_queue(const ops::CycleContext& cycle) {
  if (cycle.project.settings.post_verify.commands.empty()) return {};
  std::vector<tickets::Ticket> closed;
  for (const auto& id : cycle.closed) {
    if (auto ticket = cycle.project.store.get(id); ticket && ticket->status == tickets::Status::done)
      closed.push_back(*std::move(ticket));
  }
  cycle.outcome.reopened = !TRY(verify(cycle, closed, "PostRunVerifyCompleted"));
  return {};
}

}  // namespace korun::compat
