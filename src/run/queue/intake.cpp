#include "run/queue/intake.hpp"

#include "run/queue/filing.hpp"

namespace korun {
namespace {

std::string intake_key(const Ticket& ticket) { return text_at(ticket.source.context, "dedupe_key"); }
std::string alarm_key(const std::string& check) { return "koru-diagnostics:" + check; }

}  // namespace

Result<Intake> file_unless_known(const Store& store, const std::vector<Ticket>& tickets, Closed closed) {
  Intake intake;
  if (tickets.empty()) return intake;
  intake.filed = TRY(store.create([&](const std::vector<Ticket>& existing) {
    std::map<std::string, const Ticket*> by_key;
    for (const auto& each : existing) {
      if (closed == Closed::covers || !is_finished(each.status)) by_key.emplace(intake_key(each), &each);
    }
    std::vector<Ticket> fresh;
    for (const auto& each : tickets) {
      const auto [place, is_new] = by_key.emplace(intake_key(each), &each);
      if (is_new || place->first.empty()) fresh.push_back(each);
      if (!is_new && !place->first.empty()) intake.known.push_back(*place->second);
    }
    return fresh;
  }));
  return intake;
}

Result<> keep_alarm_tickets(const Store& store, const std::vector<Alarm>& alarms, const Strings& passed,
                            const Ticket& model, const Context& context) {
  std::vector<Ticket> tickets;
  tickets.reserve(alarms.size());
  for (const auto& [check, detail] : alarms) {
    Ticket& ticket = tickets.emplace_back(
        lane_ticket(fmt::format("[AUTO-DIAG] {} needs attention", check), detail, "koru-diagnostics"));
    ticket.source.context["dedupe_key"] = alarm_key(check);
    ticket.priority = model.priority;
    ticket.execution.queue = model.execution.queue;
  }
  for (const auto& ticket : TRY(file_unless_known(store, tickets, Closed::frees)).filed)
    context.about(ticket.id).emit(events::TicketFiled{ticket.name});
  if (passed.empty()) return {};
  for (const auto& ticket : TRY(store.list({.status = Status::open}))) {
    if (std::ranges::none_of(passed, [&](const auto& check) { return alarm_key(check) == intake_key(ticket); }))
      continue;
    TRY(update_work(store, ticket.id, [](Ticket& each, WorkHistory& history) {
      if (each.status == Status::open) set_next_status(each, history, NextStatus::done, "its check passes again");
    }));
    context.about(ticket.id).emit(
        events::TicketSettled{.how = TicketOutcome::obsolete, .reason = "its check passes again"});
  }
  return {};
}

}  // namespace korun
