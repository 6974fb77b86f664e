#include "ops/ide/ide_assignment.hpp"

#include "config/state_folder.hpp"
#include "land/in_place.hpp"
#include "ops/runs/brief.hpp"
#include "ops/tickets/completion_gate.hpp"
#include "tickets/transitions.hpp"
#include "util/os/record.hpp"

namespace korun::ops {
namespace {

Path assignment_file(const project::Project& project) {
  return config::state_folder_of(project.folder) / "ide-errand.json";
}

// The reason why it is not done; empty if it may stay so.
Result<std::string> judge_closed_ticket(project::Project& project, tickets::Ticket ticket) {
  const std::string id = ticket.id;
  // `ticket done` has judged it if it left a receipt and used up the snapshot.
  if (is_receipt(ticket.outputs.result) && !land::has_start(config::state_folder_of(project.folder), id)) return "";
  ticket.status = tickets::Status::in_progress;
  const auto receipt = check_completion(project, ticket);
  if (!receipt && receipt.error().fault != Fault::failed) return std::unexpected(receipt.error());
  TRY(tickets::update_work(project.store, id, [&](tickets::Ticket& stored, tickets::WorkHistory& history) {
    if (receipt && (stored.outputs.result.is_null() || is_receipt(stored.outputs.result)))
      stored.outputs.result = receipt_to_json(*receipt);
    if (receipt) return;
    tickets::set_next_status(stored, history, tickets::NextStatus::queued, "");
    stored.outputs.notes.push_back(fmt::format("{}{}", tickets::own_note_prefix, first_line(receipt.error().message)));
  }));
  return receipt ? "" : receipt.error().message;
}

}  // namespace

Result<IdeAssignment> IdeAssignment::load(const project::Project& project) {
  const Json record = TRY(read_record(assignment_file(project), 1));
  return IdeAssignment{text_at(record, "ticket"), text_at(record, "ide"),
                       static_cast<int>(number_at(record, "prompts")),
                       Time(from_seconds(number_at(record, "prompted_at"))), text_at(record, "remark")};
}

Result<> IdeAssignment::save(const project::Project& project) const {
  if (ticket.empty()) return remove_tree(assignment_file(project));
  const double seconds = std::chrono::duration<double>(prompted_at.time_since_epoch()).count();
  return write_record(
      assignment_file(project), 1,
      {{"ticket", ticket}, {"ide", ide}, {"prompts", prompts}, {"prompted_at", seconds}, {"remark", remark}});
}

Result<> IdeAssignment::settle(project::Project& project) {
  if (ticket.empty()) return {};
  const auto found = project.store.get(ticket);
  if (!found && found.error().fault != Fault::missing) return std::unexpected(found.error());
  const bool is_unfinished =
      found && (found->status == tickets::Status::open || found->status == tickets::Status::in_progress);
  if (is_unfinished && found->execution.state != "waiting_input") return {};
  const Context context = project.context.about(ticket);
  if (found && found->status == tickets::Status::done) {
    const std::string refusal = TRY(judge_closed_ticket(project, *found));
    if (!refusal.empty()) {
      context.emit(events::AttemptEnded{.outcome = AttemptOutcome::refused,
                                        .code = VerdictCode::in_place,
                                        .reason = std::string(first_line(refusal))});
      // Its last line is for people, and names the way around the gates.
      remark =
          "It was marked done, and korun has opened it again.\n\n" + refusal.substr(0, refusal.rfind("\nFix that"));
      return save(project);
    }
    const Json result = TRY(project.store.get(ticket)).outputs.result;
    const Receipt receipt = receipt_in(result);
    context.emit(events::TicketSettled{
        .how = TicketOutcome::completed,
        .reason = fmt::format("in the IDE, {}: {}", receipt.status == Receipt::Status::done ? "proved" : "unverified",
                              receipt.reason),
        .result = result});
  }
  if (!found || tickets::is_finished(found->status))
    TRY(land::forget_start(config::state_folder_of(project.folder), ticket));
  *this = {};
  return save(project);
}

Result<std::string> IdeAssignment::next_prompt(const project::Project& project, const std::string& opening,
                                               bool whole_brief) const {
  const Json brief = TRY(make_brief(project, {.ticket = ticket}));
  const std::string id = shell_quote(ticket);
  std::string start = opening.empty() ? fmt::format("Work on ticket {} in this checkout.", id) : opening;
  if (prompts > 0) {
    start = fmt::format("Ticket {} is still open. {}\n\n{}", id,
                        remark.empty() ? "See what is done already, and go on from there." : remark,
                        prompts + 1 >= most_ide_prompts ? "This is the last request: close it, or say what stops you."
                        : prompts > 1                   ? "If your approach is not working, try another."
                                                        : "");
  }
  return project.secrets().mask(fmt::format(
      "{0}\n\n{1}\n## When you stop\n\nRun one of these. Saying it in the chat changes nothing.\n\n"
      "- It is finished: `korun ticket done {2}`. That runs the checks, and tells you if they fail.\n"
      "- You need a person: `korun ticket input {2} --prompt \"QUESTION\"`\n"
      "- You cannot do it: `korun ticket fail {2} --error \"WHY\"`\n",
      printable(trim(start)), whole_brief ? brief_as_markdown(brief) : ticket_and_rules_as_markdown(brief), id));
}

}  // namespace korun::ops
