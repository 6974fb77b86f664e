#include "faces/http/dashboard_routes.hpp"

#include "ops/changes/decisions.hpp"
#include "ops/changes/show.hpp"
#include "ops/tickets/answers.hpp"
#include "ops/tickets/board.hpp"
#include "ops/tickets/ticket_edits.hpp"
#include "run/executors/direct_executor.hpp"

namespace korun {
namespace {

constexpr std::size_t largest_sent_diff = 2'000'000;

Result<WebResponse> board_reply(const RouteCall& call) {
  const BoardQuery query{call.text("search"), call.count("limit", BoardQuery().limit), call.mask};
  if (query.limit > most_board_cards) return fail(Fault::bad_input, "limit must be from 0 to {}", most_board_cards);
  return compact_reply(TRY(read_board(call.caller, query)));
}

Result<WebResponse> review_reply(const RouteCall& call) {
  TicketDetails details = TRY(show_ticket(call.caller, call.text("id"), call.count("candidate", 0)));
  const bool cut = details.diff.size() > largest_sent_diff;
  if (cut) details.diff.resize(details.diff.rfind('\n', largest_sent_diff) + 1);
  Json reply = details_json(details);
  const Ticket& ticket = details.ticket;
  const bool awaited = !is_finished(ticket.status) && TRY(store_near(call.caller).is_awaited(ticket.id));
  reply.update({{"card", card_of(ticket)},
                {"description", ticket.description},
                {"prompt", own_prompt(ticket)},
                {"errand", describe_direct_work(ticket)},
                {"dialogue", dialogue_of(ticket)},
                {"ticket_files", ticket.files},
                {"awaited", awaited},
                {"criteria", ticket.acceptance_criteria},
                {"notes", ticket.outputs.notes},
                {"verify", verify_command_of(ticket)},
                {"number", details.number},
                {"diff_cut", cut}});
  return compact_reply(reply);
}

Result<> accept_from_page(const RouteCall& call, const std::string& id) {
  const std::string obstacle = TRY(accept_changes(call.caller, {id})).at(0).obstacle;
  if (!obstacle.empty()) return fail(Fault::conflict, "{} did not land: {}", id, obstacle);
  return {};
}

Result<> reject_from_page(const RouteCall& call, const std::string& id) {
  return reject_change(call.caller, id, call.text("reason"));
}

Result<> undo_from_page(const RouteCall& call, const std::string& id) {
  TRY(undo_change(call.caller, id));
  return {};
}

Result<> retry_from_page(const RouteCall& call, const std::string& id) {
  return retry_ticket(call.caller, id, call.text("note"));
}

Route decision_route(const std::string& verb, const std::string& summary,
                     Result<> (*decide)(const RouteCall&, const std::string&), const std::string& remark = "") {
  Route route{"POST", "/api/review/{id}/" + verb, summary, {{.name = "id", .required = true}}};
  if (!remark.empty()) route.parameters.push_back({remark});
  route.answer = [decide](const RouteCall& call) -> Result<WebResponse> {
    TRY(decide(call, call.text("id")));
    return json_reply({{"ok", true}});
  };
  return route;
}

Result<WebResponse> answer_reply(const RouteCall& call) {
  const Ticket ticket = TRY(answer_ticket(call.caller, call.text("ticket_id"), call.text("answer")));
  return json_reply({{"ok", true}, {"ticket_id", ticket.id}, {"status", name_of(ticket.status)}});
}

Result<WebResponse> lanes_reply(const RouteCall& call) {
  return json_reply(report_json(TRY(report_on_lanes(call.caller))));
}

}  // namespace

Routes dashboard_routes() {
  using enum RouteParameter::Type;
  return {{"GET", "/api/board", "The tickets that match, by group", {{"search"}, {"limit", integer}}, board_reply},
          {"GET", "/api/report", "What each lane got verified, and at what cost", {}, lanes_reply},
          {"GET",
           "/api/review/{id}",
           "A ticket's attempts, and a change with its evidence",
           {{"id", text, true}, {"candidate", integer}},
           review_reply},
          decision_route("accept", "Land a change, after judging it again", accept_from_page),
          decision_route("reject", "Turn down a change that is in review", reject_from_page, "reason"),
          decision_route("undo", "Take back a ticket's change", undo_from_page),
          decision_route("retry", "Queue a ticket again, with fresh attempts", retry_from_page, "note"),
          {"POST",
           "/api/tickets/answer",
           "Answer a ticket that waits for a person",
           {{"ticket_id", text, true}, {"answer", text, true}},
           answer_reply}};
}

}  // namespace korun
