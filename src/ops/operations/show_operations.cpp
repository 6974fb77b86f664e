// What lanes have made of tickets.
#include "ops/changes/show_text.hpp"
#include "ops/operation_list.hpp"
#include "ops/tickets/board.hpp"
#include "ops/tickets/ticket_edits.hpp"
#include "run/executors/direct_executor.hpp"

namespace korun::ops {
namespace {

constexpr std::size_t largest_sent_diff = 2'000'000;

// The details, and what the dashboard shows around them.
Result<Json> review_page_json(const project::Caller& caller, TicketDetails details) {
  const bool cut = details.diff.size() > largest_sent_diff;
  if (cut) details.diff.resize(details.diff.rfind('\n', largest_sent_diff) + 1);
  Json page = details_json(details);
  const tickets::Ticket& ticket = details.ticket;
  const bool awaited = !tickets::is_finished(ticket.status) && TRY(store_near(caller).is_awaited(ticket.id));
  page.update({{"card", card_of(ticket)},
               {"description", ticket.description},
               {"prompt", tickets::own_prompt(ticket)},
               {"errand", executors::describe_direct_work(ticket)},
               {"dialogue", tickets::dialogue_of(ticket)},
               {"ticket_files", ticket.files},
               {"awaited", awaited},
               {"criteria", ticket.acceptance_criteria},
               {"notes", ticket.outputs.notes},
               {"verify", tickets::verify_command_of(ticket)},
               {"number", details.number},
               {"diff_cut", cut}});
  return page;
}

struct ShowArguments {
  std::string id;
  int candidate = 0;

  Parameters parameters() {
    return {ticket_id_parameter(&id),
            {"candidate", &candidate, "--candidate", "Which change, by its number (default: the latest)"}};
  }

  Result<OperationResult> run(const OperationCall& call) const {
    TicketDetails details = TRY(show_ticket(call.caller, id, candidate));
    OperationResult result;
    if (call.face == Face::http) {
      result.json = TRY(review_page_json(call.caller, std::move(details)));
    } else if (call.wants_json()) {
      result.json = details_json(details);
    } else if (call.format == "patch") {
      result.text = call.layout.width == 0 ? details.diff : call.layout.paint_diff(details.diff);
    } else {
      result.text = details_text(details, call.layout);
    }
    return result;
  }
};

struct LaneReportArguments {
  static Parameters parameters() { return {}; }

  static Result<OperationResult> run(const OperationCall& call) {
    const auto figures = TRY(report_on_lanes(call.caller));
    return OperationResult{report_json(figures), report_text(figures, call.layout)};
  }
};

}  // namespace

Operations show_operations() {
  return {{.name = "show",
           .help = "Show a ticket's attempts, and a change with its evidence",
           .make_arguments = arguments_of<ShowArguments>,
           .impact = Impact::reads,
           .formats = {"text", "json", "patch"},
           .endpoints = {on_cli(Subject::changes, "show"), on_http("GET", "/api/review/{id}")}},
          {.name = "report",
           .help = "Compare lanes and models by what they got verified, and at what cost",
           .make_arguments = arguments_of<LaneReportArguments>,
           .impact = Impact::reads,
           .formats = {"text", "json"},
           .endpoints = {on_cli(Subject::changes, "report"), on_http("GET", "/api/report")}}};
}

}  // namespace korun::ops
