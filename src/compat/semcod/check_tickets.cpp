#include "compat/semcod/check_tickets.hpp"

#include "run/queue/filing.hpp"
#include "run/queue/intake.hpp"
#include "tickets/transitions.hpp"

namespace korun::compat {
namespace {

std::string check_key(const std::string& check) { return "koru-diagnostics:" + check; }

Result<> close_passing_checks(const project::Project& project, const Strings& passed) {
  if (passed.empty()) return {};
  const std::string reason = "its check passes again";
  for (const auto& ticket : TRY(project.store.list({.status = tickets::Status::open}))) {
    if (std::ranges::none_of(passed,
                             [&](const auto& check) { return check_key(check) == queue::dedupe_key_of(ticket); }))
      continue;
    TRY(tickets::update_work(project.store, ticket.id, [&](tickets::Ticket& each, tickets::WorkHistory& history) {
      if (each.status == tickets::Status::open)
        tickets::set_next_status(each, history, tickets::NextStatus::done, reason);
    }));
    project.context.about(ticket.id).emit(events::TicketSettled{.how = TicketOutcome::obsolete, .reason = reason});
  }
  return {};
}

}  // namespace

Result<> keep_check_tickets(const project::Project& project, const CheckResults& results, const std::string& queue,
                            const std::string& priority) {
  std::vector<tickets::Ticket> tickets;
  tickets.reserve(results.failed.size());
  for (const auto& [name, detail] : results.failed) {
    tickets::Ticket& ticket = tickets.emplace_back(
        queue::lane_ticket(fmt::format("[AUTO-DIAG] {} needs attention", name), detail, "koru-diagnostics"));
    ticket.source.context["dedupe_key"] = check_key(name);
    ticket.priority = priority;
    ticket.execution.queue = queue;
  }
  for (const auto& ticket : TRY(queue::file_unless_known(project.store, tickets, queue::Closed::frees)).filed)
    project.context.about(ticket.id).emit(events::TicketFiled{ticket.name});
  return close_passing_checks(project, results.passed);
}

}  // namespace korun::compat
