#include "run/executors/post_run.hpp"

#include "tickets/timestamp.hpp"
#include "util/process/process.hpp"

namespace korun {
namespace {

constexpr std::string_view verify_failure_mark = "post_run_verify failed";

bool is_before(const std::string& time, Time limit) { return is_uniform_time(time) && time < iso_time(limit); }

// Empty if it is not.
std::string why_stale(const Ticket& ticket, Duration stale_after) {
  if (ticket.status != Status::in_progress) return "";
  const std::string& lease = ticket.execution.lease_expires_at;
  if (is_before(lease, now())) return "its lease ran out";
  // A ticket that was reopened and started again keeps its first start.
  const std::string since = std::max(ticket.execution.started_at, ticket.updated_at);
  const bool is_old = stale_after > Duration::zero() && is_before(since, now() - stale_after);
  return is_old && !is_uniform_time(lease) ? "it was in progress with no news for over " + format_duration(stale_after)
                                           : "";
}

Result<Exit> first_failure(const ExecutorEnv& executor_env, const Strings& commands, const Context& context) {
  for (const auto& script : commands) {
    context.progress("verifying: " + script);
    Exit exit = TRY(run_process(
        {.argv = {"sh", "-c", script}, .cwd = executor_env.project, .timeout = std::chrono::hours(1)}, context));
    if (!exit.succeeded()) return exit;
  }
  return Exit();
}

}  // namespace

Result<Strings> release_stale(const Path& state, const Store& store, Duration stale_after, const Context& context) {
  Strings released;
  for (const auto& seen : TRY(store.list({.status = Status::in_progress}))) {
    if (why_stale(seen, stale_after).empty() || TRY(is_claimed(state, seen.id))) continue;
    TRY(update_work(store, seen.id, [&](Ticket& ticket, WorkHistory& history) {
      const std::string reason = why_stale(ticket, stale_after);
      if (reason.empty()) return;
      set_next_status(ticket, history, NextStatus::queued, "");
      ticket.outputs.notes.push_back(fmt::format("{}reopened, as {}", own_note_prefix, reason));
      released.push_back(ticket.id);
    }));
  }
  for (const auto& id : released) context.about(id).notice(id + " was stale, and is open again");
  return released;
}

Result<Json> verify_closed(const ExecutorEnv& executor_env, const PostVerifySettings& settings, const Strings& ids,
                           const Context& context) {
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
    TRY(update_work(executor_env.store, id, [&](Ticket& ticket, WorkHistory& history) {
      const auto earlier = std::ranges::count_if(ticket.outputs.notes,
                                                 [](const auto& note) { return note.contains(verify_failure_mark); });
      blocks = blocks || earlier % 3 == 2;
      set_next_status(ticket, history, blocks ? NextStatus::blocked : NextStatus::queued, reason);
      if (!blocks) ticket.outputs.notes.push_back(reason);
    }));
    outcome.update({{"action", blocks ? "blocked" : "reopened"}, {"detail", detail}, {"exit_code", exit.code}});
    context.about(id).emit(
        events::TicketSettled{.how = blocks ? TicketOutcome::blocked : TicketOutcome::reopened, .reason = reason});
  }
  return outcomes;
}

}  // namespace korun
