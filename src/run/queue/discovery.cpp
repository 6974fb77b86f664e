#include "run/queue/discovery.hpp"

#include "run/queue/filing.hpp"
#include "tickets/lifecycle.hpp"

namespace korun::queue {
namespace {

const std::string discovery_source = "koru-project-discovery";
constexpr std::string_view discovery_signal = "project_discovery";

}  // namespace

bool is_discovery(const tickets::Ticket& ticket) {
  return text_at(ticket.source.context, "signal") == discovery_signal;
}

Result<Intake> file_proposals(const tickets::Store& store, const std::vector<lanes::Proposal>& proposals,
                              const Context& context) {
  std::vector<tickets::Ticket> tickets;
  tickets.reserve(proposals.size());
  for (const auto& each : proposals) {
    tickets::Ticket& ticket = tickets.emplace_back(
        lane_ticket(each.name, each.description.empty() ? each.name : each.description, discovery_source));
    ticket.priority = each.priority;
    // A ticket's files may be changed even where a gate runs them, which is not a proposal's to grant.
    if (!each.files.empty())
      ticket.inputs.prompt = ticket.description += "\n\nFiles: " + printable(join(each.files, ", "));
    add_missing(ticket.labels, each.labels);
    ticket.source.context["dedupe_key"] =
        each.key.empty() ? fmt::format("{}:{}", discovery_source, lower(each.name)) : each.key;
  }
  Intake intake = TRY(file_unless_known(store, tickets, Closed::covers));
  for (const auto& ticket : intake.filed) context.about(ticket.id).emit(events::TicketFiled{ticket.name});
  return intake;
}

Result<bool> file_discovery_ticket(const tickets::Store& store, const std::string& queue, const Context& context) {
  tickets::Ticket ticket =
      lane_ticket("Project discovery: what is left to do?",
                  "The queue is empty. Look over the whole project for bugs, unfinished work and missing "
                  "tests, and turn what you find into tickets. Change no code for this ticket.",
                  discovery_source);
  ticket.source.context["signal"] = discovery_signal;
  ticket.priority = "low";
  ticket.execution.queue = queue;
  const std::string yesterday = iso_time(now() - std::chrono::hours(24));
  const auto filed = TRY(store.create([&](const std::vector<tickets::Ticket>& existing) {
    const auto stands = [&](const tickets::Ticket& each) {
      return is_discovery(each) && (!tickets::is_finished(each.status) || each.created_at > yesterday);
    };
    return std::ranges::any_of(existing, stands) ? std::vector<tickets::Ticket>() : std::vector{ticket};
  }));
  for (const auto& each : filed) context.about(each.id).emit(events::TicketFiled{each.name});
  return !filed.empty();
}

}  // namespace korun::queue
