#include "faces/http/routes.hpp"
#include "ops/tickets/answers.hpp"
#include "ops/tickets/board.hpp"

namespace korun::http {
namespace {

Result<WebResponse> board_reply(const RouteCall& call) {
  const ops::BoardQuery query{call.text("search"), call.count("limit", ops::BoardQuery().limit), call.mask};
  if (query.limit > ops::most_board_cards)
    return fail(Fault::bad_input, "limit must be from 0 to {}", ops::most_board_cards);
  return compact_reply(TRY(ops::read_board(call.caller, query)));
}

Result<WebResponse> answer_reply(const RouteCall& call) {
  const tickets::Ticket ticket = TRY(ops::answer_ticket(call.caller, call.text("ticket_id"), call.text("answer")));
  return json_reply({{"ok", true}, {"ticket_id", ticket.id}, {"status", tickets::name_of(ticket.status)}});
}

}  // namespace

Routes dashboard_routes() {
  using enum RouteParameter::Type;
  return {{"GET", "/api/board", "The tickets that match, by group", {{"search"}, {"limit", integer}}, board_reply},
          {"POST",
           "/api/tickets/answer",
           "Answer a ticket that waits for a person",
           {{"ticket_id", text, true}, {"answer", text, true}},
           answer_reply}};
}

}  // namespace korun::http
