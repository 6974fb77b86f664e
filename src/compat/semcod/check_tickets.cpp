#include "compat/semcod/check_tickets.hpp"

#include "run/queue/filing.hpp"
#include "run/queue/intake.hpp"
#include "tickets/transitions.hpp"

namespace korun {
namespace {

std::string check_key(const std::string& check) { return "koru-diagnostics:" + check; }

Result<> close_passing_checks(const Project& project, const Strings& passed) {
  if (passed.empty()) return {};
  const std::string reason = "its check passes again";
  for (const auto& ticket : TRY(project.store.list({.status = Status::open}))) {
    if (std::ranges::none_of(passed, [&](const auto& check) { return check_key(check) == dedupe_key_of(ticket); }))
      continue;
    TRY(update_work(project.store, ticket.id, [&](Ticket& each, WorkHistory& history) {
      if (each.status == Status::open) set_next_status(each, history, NextStatus::done, reason);
    }));
    project.context.about(ticket.id).emit(events::TicketSettled{.how = TicketOutcome::obsolete, .reason = reason});
  }
  return {};
}

}  // namespace

Result<> keep_check_tickets(const Project& project, const CheckResults& results, const std::string& queue,
                            const std::string& priority) {
  std::vector<Ticket> tickets;
  tickets.reserve(results.failed.size());
  for (const auto& [name, detail] : results.failed) {
    Ticket& ticket = tickets.emplace_back(
        lane_ticket(fmt::format("[AUTO-DIAG] {} needs attention", name), detail, "koru-diagnostics"));
    ticket.source.context["dedupe_key"] = check_key(name);
    ticket.priority = priority;
    ticket.execution.queue = queue;
  }
  for (const auto& ticket : TRY(file_unless_known(project.store, tickets, Closed::frees)).filed)
    project.context.about(ticket.id).emit(events::TicketFiled{ticket.name});
  return close_passing_checks(project, results.passed);
}

}  // namespace korun
