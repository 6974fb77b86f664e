#include "faces/cli/turn_report.hpp"

#include "chat/turn_remarks.hpp"
#include "tickets/history.hpp"

namespace korun {

Json turn_to_json(const TurnResult& result, const AgentSession& session) {
  const Verdict& verdict = result.candidate.verdict;
  Json json = {{"version", 1},
               {"succeeded", result.succeeded()},
               {"verdict", has_verdict(result) ? Json(name_of(verdict.decision())) : Json()},
               {"reason", has_verdict(result) ? verdict.reason : ""},
               {"proof", verdict.proof ? Json(name_of(*verdict.proof)) : Json()},
               {"files", result.files},
               {"failures", result.failures},
               {"reply", result.end.summary},
               {"question", result.end.question},
               {"conversation", session.conversation_name()}};
  json.update(spend_to_json(result.spend));
  return json;
}

}  // namespace korun
