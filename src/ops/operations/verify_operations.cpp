// The verdict alone, on anyone's change.
#include "ops/changes/verify_formats.hpp"
#include "ops/operation_list.hpp"

namespace korun::ops {
namespace {

int exit_code_for(Decision decision) { return decision == Decision::done ? 0 : decision == Decision::refused ? 1 : 3; }

struct VerifyArguments {
  std::string range;
  std::string ticket;

  Parameters parameters() {
    return {{"range", &range, "range",
             "BASE..HEAD; or BASE, for all since then, committed or not (default: what is uncommitted)"},
            {"ticket", &ticket, "--ticket", "What the change was meant to do, in words"}};
  }

  Result<OperationResult> run(const OperationCall& call) const {
    const VerifiedChange change = TRY(verify_change(call.caller, range, ticket));
    if (call.format == "hook") {
      const std::string objection = TRY(objection_to_stopping(call.caller, change));
      const Json answer = objection.empty() ? Json::object() : Json{{"decision", "block"}, {"reason", objection}};
      return OperationResult{.text = dump_json(answer) + "\n"};
    }
    const Verdict& verdict = change.candidate.verdict;
    if (verdict.code == VerdictCode::empty) {
      return fail(Fault::bad_input, "{}. To judge a branch, give BASE..HEAD, such as main..HEAD.",
                  range.empty() ? "nothing is uncommitted" : range + " changes nothing");
    }
    return OperationResult{.json = verified_as_json(change),
                           .text = call.format == "markdown" ? verified_as_markdown(change)
                                   : call.format == "sarif"  ? dump_json(verified_as_sarif(change), 2) + "\n"
                                                             : verified_as_text(change, call.layout),
                           .exit_code = call.face == Face::cli ? exit_code_for(verdict.decision()) : 0};
  }
};

}  // namespace

Operations verify_operations() {
  return {{.name = "verify",
           .help = "Judge a branch or the uncommitted change, and show the lines that no test proves",
           .make_arguments = arguments_of<VerifyArguments>,
           .impact = Impact::reads,
           .trust = TrustNeed::settings,
           .slow = true,
           .formats = {"text", "json", "markdown", "sarif", "hook"},
           .endpoints = {on_cli(Subject::changes, "verify"), on_mcp("koru_verify_change")}}};
}

}  // namespace korun::ops
