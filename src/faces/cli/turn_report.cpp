#include "faces/cli/turn_report.hpp"

#include "chat/turn_remarks.hpp"
#include "tickets/history.hpp"

namespace korun::cli {

Json turn_to_json(const chat::TurnResult& result, const chat::AgentSession& session) {
  const Verdict& verdict = result.candidate.verdict;
  Json json = {{"version", 1},
               {"succeeded", result.succeeded()},
               {"verdict", chat::has_verdict(result) ? Json(name_of(verdict.decision())) : Json()},
               {"reason", chat::has_verdict(result) ? verdict.reason : ""},
               {"proof", verdict.proof ? Json(name_of(*verdict.proof)) : Json()},
               {"files", result.files},
               {"failures", result.failures},
               {"reply", result.end.summary},
               {"question", result.end.question},
               {"conversation", session.conversation_name()}};
  json.update(spend_to_json(result.spend));
  return json;
}

}  // namespace korun::cli
