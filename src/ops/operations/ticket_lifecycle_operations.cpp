// planfile's verbs that take a ticket from one status to another.
#include "ops/operation_list.hpp"
#include "ops/tickets/ticket_edits.hpp"

namespace korun::ops {
namespace {

// What the verbs share.
struct TransitionArguments {
  std::string id;
  std::string holder;
  std::string note;

  Parameter id_parameter() { return ticket_id_parameter(&id); }
  Parameter note_parameter() { return {"note", &note, "-n,--note", "A note to add"}; }
  Parameter holder_parameter() {
    return {"assigned_to", &holder, "--assigned-to", "Who you are; refused if another holds the ticket"};
  }

  // In `success`, {0} is the id and {1} says who holds the ticket.
  Result<OperationResult> edit(const OperationCall& call, const char* success,
                               const tickets::Store::Edit& change) const {
    const std::string owner = TRY(edit_ticket(call.caller, id, change)).execution.assigned_to;
    return changed_ticket_result(call, id, fmt::format(fmt::runtime(success), id, owner.empty() ? "" : " by " + owner));
  }
};

struct ClaimArguments : TransitionArguments {
  int seconds = 0;

  Parameters parameters() {
    return {id_parameter(),
            holder_parameter(),
            {"lease_seconds", &seconds, "--lease-seconds", "For this long (default: until it is made ready)"}};
  }
  Result<OperationResult> run(const OperationCall& call) const {
    return edit(call, "Claimed {0}{1}", [this](tickets::Ticket& ticket) {
      return tickets::mark_claimed(ticket, holder, std::chrono::seconds(seconds));
    });
  }
};

struct StartArguments : TransitionArguments {
  Parameters parameters() { return {id_parameter(), holder_parameter()}; }
  Result<OperationResult> run(const OperationCall& call) const {
    TRY(start_ticket(call.caller, id, holder));
    return changed_ticket_result(call, id, fmt::format("Started {} → in_progress", id));
  }
};

struct CompleteArguments : TransitionArguments {
  Strings artifacts;
  Json result;

  Parameters parameters() {
    return {id_parameter(),
            holder_parameter(),
            note_parameter(),
            {"artifacts", &artifacts, "--artifact", "A file that it produced; repeatable"},
            {"result", &result, "--result-json", "Its result, as JSON"}};
  }
  Result<OperationResult> complete(const OperationCall& call, std::string_view success) const {
    TRY(complete_ticket(call.caller, id, {note, artifacts, result, holder}));
    return changed_ticket_result(call, id, success);
  }
  Result<OperationResult> run(const OperationCall& call) const { return complete(call, "Completed " + id); }
};

struct DoneArguments : CompleteArguments {
  Result<OperationResult> run(const OperationCall& call) const { return complete(call, "Marked " + id + " as done"); }
};

struct FailArguments : TransitionArguments {
  std::string error;

  Parameters parameters() {
    return {id_parameter(), holder_parameter(), {"error", &error, "-e,--error", "What went wrong", {}, true}};
  }
  Result<OperationResult> run(const OperationCall& call) const {
    return edit(call, "Marked {0} as failed",
                [this](tickets::Ticket& ticket) { return tickets::mark_failed(ticket, error, holder); });
  }
};

struct WaitForInputArguments : TransitionArguments {
  std::string prompt;
  Strings variables;

  Parameters parameters() {
    return {id_parameter(),
            {"prompt", &prompt, "--prompt", "What is needed", {}, true},
            {"env_keys", &variables, "--env-key", "A variable that must be set; repeatable"},
            note_parameter()};
  }
  Result<OperationResult> run(const OperationCall& call) const {
    return edit(call, "Ticket {0} now waits for input",
                [this](tickets::Ticket& ticket) { return tickets::mark_waiting(ticket, prompt, variables, note); });
  }
};

struct ReadyArguments : TransitionArguments {
  Parameters parameters() { return {id_parameter(), note_parameter()}; }
  Result<OperationResult> run(const OperationCall& call) const {
    return edit(call, "Ticket {0} is ready",
                [this](tickets::Ticket& ticket) { return tickets::mark_ready(ticket, note); });
  }
};

struct BlockArguments : TransitionArguments {
  std::string reason;

  Parameters parameters() { return {id_parameter(), {"reason", &reason, "-r,--reason", "Why"}}; }
  Result<OperationResult> run(const OperationCall& call) const {
    return edit(call, "Blocked {0}", [this](tickets::Ticket& ticket) {
      tickets::mark_blocked(ticket, reason);
      return Result<>();
    });
  }
};

struct ToReviewArguments : TransitionArguments {
  Parameters parameters() { return {id_parameter()}; }
  Result<OperationResult> run(const OperationCall& call) const {
    return edit(call, "Marked {0} for review",
                [](tickets::Ticket& ticket) { return tickets::mark_status(ticket, tickets::Status::review); });
  }
};

struct ReopenArguments : TransitionArguments {
  Parameters parameters() { return {id_parameter()}; }
  Result<OperationResult> run(const OperationCall& call) const {
    return edit(call, "Reopened {0}", [](tickets::Ticket& ticket) {
      tickets::mark_reopened(ticket);
      return Result<>();
    });
  }
};

// `korun ticket VERB`, and POST /tickets/{id}/ROUTE if planfile has such a route.
Operation transition(const std::string& verb, const std::string& route, std::string help,
                     OperationArguments (*make_arguments)(), Strings without_flags = {}) {
  Operation operation{"ticket." + verb, std::move(help), make_arguments};
  operation.endpoints.push_back(on_cli(Subject::tickets, "ticket " + verb, {.omits = std::move(without_flags)}));
  if (!route.empty()) {
    operation.endpoints.push_back(
        on_http("POST", "/tickets/{id}/" + route,
                {.ticket_event = replace_all(route, "-", "_"), .ignores_unknown_keys = true}));
  }
  return operation;
}

}  // namespace

Operations ticket_lifecycle_operations() {
  return {
      transition("claim", "claim", "Take a ticket, so that nobody else does", arguments_of<ClaimArguments>),
      transition("start", "start", "Mark a ticket as in progress", arguments_of<StartArguments>),
      transition("done", "done", "Mark a ticket as done; a lane's ticket must pass the gates",
                 arguments_of<DoneArguments>, {"note", "artifacts", "result"}),
      transition("complete", "complete", "Mark a ticket as done, with what came of it",
                 arguments_of<CompleteArguments>),
      transition("fail", "fail", "Record a failed attempt; after its last, the ticket is blocked",
                 arguments_of<FailArguments>),
      transition("input", "input-required", "Make a ticket wait for a person", arguments_of<WaitForInputArguments>),
      transition("ready", "ready", "Open a ticket that waits, is blocked or is claimed", arguments_of<ReadyArguments>),
      transition("block", "block", "Mark a ticket as blocked", arguments_of<BlockArguments>),
      transition("review", "", "Mark a ticket as in review", arguments_of<ToReviewArguments>),
      transition("reopen", "", "Open a ticket that is done or canceled", arguments_of<ReopenArguments>)};
}

}  // namespace korun::ops
