#include "faces/cli/commands/commands.hpp"
#include "faces/cli/ticket_verb.hpp"
#include "ops/tickets/ticket_edits.hpp"

namespace korun {
namespace {

// Only one verb runs, so they all share this.
struct LifecycleArguments {
  std::string id;
  std::string holder;
  std::string text;
  std::string note;
  std::string result;
  Strings list;
  int seconds = 0;
};

// In `success`, {0} is the id and {1} says who holds the ticket.
CommandSpec transition_verb(const std::shared_ptr<LifecycleArguments>& given, std::string name, std::string help,
                            std::vector<Option> options, const char* success, const Store::Edit& edit) {
  options.push_back(ticket_id_option(&given->id));
  const auto run = [given, success, edit](const Caller& caller) -> Result<int> {
    const std::string holder = TRY(edit_ticket(caller, given->id, edit)).execution.assigned_to;
    return report_success(fmt::format(fmt::runtime(success), given->id, holder.empty() ? "" : " by " + holder));
  };
  return ticket_verb(std::move(name), std::move(help), std::move(options), run);
}

CommandSpec completion_verb(const std::shared_ptr<LifecycleArguments>& given, std::string name, std::string help,
                            std::vector<Option> options, const char* success) {
  options.push_back(ticket_id_option(&given->id));
  const auto run = [given, success](const Caller& caller) -> Result<int> {
    TicketResult outcome{given->note, given->list, nullptr, given->holder};
    if (!given->result.empty()) outcome.result = TRY(parse_json(given->result, "--result-json"));
    TRY(complete_ticket(caller, given->id, outcome));
    return report_success(fmt::format(fmt::runtime(success), given->id));
  };
  return ticket_verb(std::move(name), std::move(help), std::move(options), run);
}

}  // namespace

std::vector<CommandSpec> ticket_lifecycle_verbs() {
  const auto given = std::make_shared<LifecycleArguments>();
  const Option holder{"--assigned-to", &given->holder, "Who you are; refused if another holds the ticket"};
  const Option note{"-n,--note", &given->note, "A note to add"};
  return {
      transition_verb(given, "claim", "Take a ticket, so that nobody else does",
                      {holder, {"--lease-seconds", &given->seconds, "For this long (default: until it is made ready)"}},
                      "Claimed {0}{1}",
                      [given](Ticket& ticket) {
                        return mark_claimed(ticket, given->holder, std::chrono::seconds(given->seconds));
                      }),
      ticket_verb("start", "Mark a ticket as in progress", {holder, ticket_id_option(&given->id)},
                  [given](const Caller& caller) -> Result<int> {
                    TRY(start_ticket(caller, given->id, given->holder));
                    return report_success(fmt::format("Started {} → in_progress", given->id));
                  }),
      completion_verb(given, "done", "Mark a ticket as done", {holder}, "Marked {0} as done"),
      completion_verb(given, "complete", "Mark a ticket as done, with what came of it",
                      {holder,
                       note,
                       {"--artifact", &given->list, "A file that it produced; repeatable"},
                       {"--result-json", &given->result, "Its result, as JSON"}},
                      "Completed {0}"),
      transition_verb(given, "fail", "Record a failed attempt; after its last, the ticket is blocked",
                      {holder, {"-e,--error", &given->text, "What went wrong", {}, true}}, "Marked {0} as failed",
                      [given](Ticket& ticket) { return mark_failed(ticket, given->text, given->holder); }),
      transition_verb(given, "input", "Make a ticket wait for a person",
                      {{"--prompt", &given->text, "What is needed", {}, true},
                       {"--env-key", &given->list, "A variable that must be set; repeatable"},
                       note},
                      "Ticket {0} now waits for input",
                      [given](Ticket& ticket) { return mark_waiting(ticket, given->text, given->list, given->note); }),
      transition_verb(given, "ready", "Open a ticket that waits, is blocked or is claimed", {note},
                      "Ticket {0} is ready", [given](Ticket& ticket) { return mark_ready(ticket, given->note); }),
      transition_verb(given, "block", "Mark a ticket as blocked", {{"-r,--reason", &given->text, "Why"}}, "Blocked {0}",
                      [given](Ticket& ticket) -> Result<> {
                        mark_blocked(ticket, given->text);
                        return {};
                      }),
      transition_verb(given, "review", "Mark a ticket as in review", {}, "Marked {0} for review",
                      [](Ticket& ticket) { return mark_status(ticket, Status::review); }),
      transition_verb(given, "reopen", "Open a ticket that is done or canceled", {}, "Reopened {0}",
                      [](Ticket& ticket) -> Result<> {
                        mark_reopened(ticket);
                        return {};
                      })};
}

}  // namespace korun
