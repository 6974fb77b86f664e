// What a person decides about the changes of lanes.
#include "chat/turn_remarks.hpp"
#include "ops/changes/decisions.hpp"
#include "ops/operation_list.hpp"

namespace korun::ops {
namespace {

OperationResult decided(std::string text) { return {{{"ok", true}}, std::move(text)}; }

struct AcceptArguments {
  Strings ids;
  bool all = false;
  std::string id;

  Parameters parameters() {
    return {{"ids", &ids, "id", "The tickets"},
            {"all", &all, "--all", "Every ticket in review"},
            {"id", &id, "", "The ticket"}};
  }

  Result<OperationResult> run(const OperationCall& call) {
    add_missing(ids, {id});
    if (ids.empty() != all) return fail(Fault::bad_input, "name the tickets to accept, or give --all");
    const auto acceptances = TRY(accept_changes(call.caller, ids));
    OperationResult result = decided(acceptances.empty() ? "No ticket is in review.\n" : "");
    for (const auto& [ticket, obstacle] : acceptances) {
      // The command line has shown the obstacle as an event.
      if (!obstacle.empty() && call.wants_json())
        return fail(Fault::conflict, "{} did not land: {}", ticket.id, obstacle);
      if (!obstacle.empty()) {
        result.exit_code = 1;
        continue;
      }
      const Receipt receipt = receipt_in(ticket.outputs.result);
      result.text += call.success(fmt::format("{} changed {}", ticket.id, journal::describe_change(receipt)));
      for (const auto& command : receipt.install)
        result.text += fmt::format("Its dependencies changed; run: {}\n", journal::one_line(command));
    }
    return result;
  }
};

struct RejectArguments {
  std::string id;
  std::string reason;

  Parameters parameters() {
    return {ticket_id_parameter(&id), {"reason", &reason, "-r,--reason", "Why; a later attempt is told"}};
  }

  Result<OperationResult> run(const OperationCall& call) const {
    TRY(reject_change(call.caller, id, reason));
    return decided(call.success(fmt::format("Rejected {0}. It is blocked until `korun retry {0}`.", id)));
  }
};

Result<OperationResult> undo_or_redo_result(const OperationCall& call, land::Direction direction) {
  const auto [title, files] = TRY(chat::undo_or_redo_agent(call.caller, direction));
  return decided(call.success(chat::describe_undo_or_redo(direction, title, files, "korun ")));
}

struct UndoArguments {
  std::string id;

  Parameters parameters() {
    return {{"id", &id, "id", "Its ticket (default: the built-in agent's last change in your checkout)"}};
  }

  Result<OperationResult> run(const OperationCall& call) const {
    if (id.empty()) return undo_or_redo_result(call, land::Direction::undo);
    const land::StoredCandidate undone = TRY(undo_change(call.caller, id));
    const bool on_branch = undone.commit && !undone.commit->branch.empty();
    const std::string what =
        on_branch ? "deleted the branch " + undone.commit->branch
                  : "took back its change to " + journal::describe_change({.files = paths_of(undone.candidate.patch)});
    return decided(
        call.success(fmt::format("Undid {0}: {1}{2}. It is blocked until `korun retry {0}` or `korun accept {0}`.", id,
                                 what, undone.commit && !on_branch ? ", uncommitted" : "")));
  }
};

struct RedoArguments {
  static Parameters parameters() { return {}; }
  static Result<OperationResult> run(const OperationCall& call) {
    return undo_or_redo_result(call, land::Direction::redo);
  }
};

struct RetryArguments {
  std::string id;
  std::string note;

  Parameters parameters() {
    return {ticket_id_parameter(&id), {"note", &note, "-n,--note", "An answer or a hint for the lane"}};
  }

  Result<OperationResult> run(const OperationCall& call) const {
    TRY(retry_ticket(call.caller, id, note));
    return decided(call.success(fmt::format("{} is queued again. Next: korun --queue --loop", id)));
  }
};

struct AuthorizeArguments {
  std::string id;
  tickets::Waiver waiver{.authorized_by = variable(variable("KORU_AGENT").empty() ? "USER" : "KORU_AGENT")};

  Parameters parameters() {
    const Strings modes = {"advisory", "auto", "mandatory_human"};
    return {ticket_id_parameter(&id),
            {"mode", &waiver.mode, "--mode",
             "With mandatory_human, its change waits in review; advisory and auto are the same", modes, true},
            {"reason", &waiver.reason, "--reason", "Why", {}, true},
            {"skipped", &waiver.skipped, "--skipped", "A gate to waive; repeatable (default: all)"},
            {"authorized_by", &waiver.authorized_by, "--authorized-by", "Who says so (default: $USER)"}};
  }

  Result<OperationResult> run(const OperationCall& call) const {
    TRY(authorize_gates(call.caller, id, waiver));
    const bool needs_person = waiver.mode == "mandatory_human";
    const bool skips_all = waiver.skipped.empty();
    return decided(call.success(
        fmt::format("{} may land whatever {} says, if its target is green{}.{}", id,
                    skips_all ? "any gate" : join(waiver.skipped, " or "), needs_person ? " and you accept it" : "",
                    skips_all && !needs_person ? " `ticket done` closes it with no check." : "")));
  }
};

}  // namespace

Operations decision_operations() {
  return {{.name = "accept",
           .help = "Land a change that is in review, after judging it again",
           .make_arguments = arguments_of<AcceptArguments>,
           .impact = Impact::needs_person,
           .trust = TrustNeed::settings,
           .endpoints = {on_cli(Subject::changes, "accept"),
                         on_http("POST", "/api/review/{id}/accept", {.omits = {"ids", "all"}})}},
          {.name = "reject",
           .help = "Turn down a change that is in review",
           .make_arguments = arguments_of<RejectArguments>,
           .impact = Impact::needs_person,
           .endpoints = {on_cli(Subject::changes, "reject"), on_http("POST", "/api/review/{id}/reject")}},
          {.name = "undo",
           .help = "Take back one change, and nothing else",
           .make_arguments = arguments_of<UndoArguments>,
           .impact = Impact::needs_person,
           .endpoints = {on_cli(Subject::changes, "undo"), on_http("POST", "/api/review/{id}/undo")}},
          {.name = "redo",
           .help = "Put back what `korun undo` without a ticket took",
           .make_arguments = arguments_of<RedoArguments>,
           .impact = Impact::needs_person,
           .endpoints = {on_cli(Subject::changes, "redo")}},
          {.name = "retry",
           .help = "Queue a ticket again, with fresh attempts",
           .make_arguments = arguments_of<RetryArguments>,
           .impact = Impact::needs_person,
           .endpoints = {on_cli(Subject::changes, "retry"), on_http("POST", "/api/review/{id}/retry")}},
          {.name = "gate.authorize",
           .help = "Record that gates do not count for one ticket",
           .make_arguments = arguments_of<AuthorizeArguments>,
           .impact = Impact::needs_person,
           .trust = TrustNeed::commands,
           .endpoints = {on_cli(Subject::changes, "gate authorize")}}};
}

}  // namespace korun::ops
