#include "ops/tickets/ticket_exchange.hpp"

#include "ops/runs/work.hpp"
#include "ops/tickets/ticket_edits.hpp"
#include "ops/tickets/ticket_formats.hpp"
#include "ops/tickets/ticket_origins.hpp"
#include "tickets/dependencies.hpp"
#include "tickets/fields.hpp"
#include "tickets/record.hpp"
#include "tickets/store/transaction.hpp"
#include "util/core/encoding.hpp"
#include "util/core/pattern.hpp"

namespace korun::ops {
namespace {

// The key that would have korun run something or call an address; empty if there is none.
std::string command_key_in(const Json& record, const tickets::Ticket& ticket) {
  for (const char* key : {"script", "api_endpoint", "llm_endpoint", "mcp_tool", "verify_command"}) {
    if (!tickets::scalar_as_text(field(field(record, "inputs"), key)).empty()) return fmt::format("inputs.{}", key);
  }
  if (!ticket.executor.handler.empty() && ticket.executor.kind != "human") return "executor.handler";
  return field(ticket.source.context, "verify").is_null() ? "" : "source.context.verify";
}

Result<tickets::Ticket> imported_ticket(Json record, std::size_t number, const ImportRequest& request) {
  const auto refuse = [&](std::string_view problem) {
    return fail(Fault::bad_input, "nothing was imported: item {} of {} {}", number, request.name, problem);
  };
  if (!record.is_object()) return refuse("is not a map");
  record = in_planfiles_terms(std::move(record));
  const std::string sprint = tickets::scalar_as_text(field(record, "sprint"));
  tickets::Ticket ticket = tickets::ticket_from(record, tickets::scalar_as_text(field(record, "id")),
                                                sprint.empty() ? request.sprint : sprint);
  if (trim(ticket.name).empty()) return refuse("has no name, title or summary");
  if (tickets::has_failed(ticket)) ticket.execution.state = "failed";
  if (!ticket.unknown_status.empty() && !tickets::has_failed(ticket))
    return refuse(fmt::format("has the unknown status '{}'; use open, in_progress, review, done, blocked or canceled",
                              ticket.unknown_status));
  if (const std::string key = command_key_in(record, ticket); !key.empty() && !request.allow_commands)
    return refuse(fmt::format("carries a command in {}. If you have read it, add --allow-commands.", key));
  if (ticket.source.tool.empty()) ticket.source.tool = request.source;
  note_origin(ticket, record);
  // planfile's own note of a ticket's creation names the old id.
  record.erase("dsl");
  ticket.other_keys = std::move(record);
  return ticket;
}

Result<> relink(tickets::Transaction& all, std::vector<tickets::Ticket>& tickets,
                const std::map<std::string, std::string>& renamed) {
  const auto rename_links = [&](tickets::Ticket& ticket) {
    bool changed = false;
    const auto follow = [&](std::string& id) {
      const auto found = renamed.find(id);
      if (found == renamed.end()) return;
      id = found->second;
      changed = true;
    };
    follow(ticket.parent);
    std::ranges::for_each(ticket.blocked_by, follow);
    std::ranges::for_each(ticket.children, follow);
    return changed;
  };
  Strings waiting;
  for (auto& ticket : tickets) {
    if (!ticket.blocked_by.empty()) waiting.push_back(ticket.id);
    if (!rename_links(ticket)) continue;
    TRY(all.update(ticket.id, [&](tickets::Ticket& stored) -> Result<> {
      stored = ticket;
      return {};
    }));
  }
  if (waiting.empty()) return {};
  const Strings ring = tickets::find_cycle(TRY(all.list({.sprint = "all"})), waiting);
  if (ring.empty()) return {};
  const auto member = std::ranges::find_first_of(tickets, ring, {}, &tickets::Ticket::id);
  return fail(Fault::bad_input, "nothing was imported: blocked_by makes a cycle through '{}'",
              member == tickets.end() ? ring[0] : member->name);
}

// An exported checklist ends each line with its ticket's id. Empty if the store has no such ticket.
Result<std::string> exported_id(tickets::Transaction& all, const tickets::Ticket& box) {
  static const Pattern exported(R"(\(([^\s()]+)\)$)");
  const auto found = exported.find(first_line(box.description));
  const std::string id(found ? (*found)[1] : "");
  return found && TRY(all.contains(id)) ? id : "";
}

// `incoming` have the ids of their file.
Result<ImportCounts> create_unknown(tickets::Transaction& all, std::vector<tickets::Ticket> incoming,
                                    const std::string& source, bool are_boxes) {
  ImportedTickets earlier(TRY(all.list({.sprint = "all"})), source);
  std::map<std::string, std::string> renamed;
  std::vector<tickets::Ticket> fresh;
  Strings old_ids;
  for (auto& ticket : incoming) {
    std::string known = are_boxes ? TRY(exported_id(all, ticket)) : "";
    if (known.empty()) known = earlier.take(ticket);
    if (!known.empty()) {
      renamed.emplace(ticket.id, known);
      continue;
    }
    old_ids.push_back(std::exchange(ticket.id, ""));
    fresh.push_back(std::move(ticket));
  }
  fresh = TRY(all.create(std::move(fresh)));
  for (std::size_t at = 0; at < fresh.size(); ++at) renamed.emplace(old_ids[at], fresh[at].id);
  renamed.erase("");
  TRY(relink(all, fresh, renamed));
  return ImportCounts{fresh.size(), incoming.size() - fresh.size()};
}

}  // namespace

Result<ImportCounts> import_tickets(const project::Caller& caller, const ImportRequest& request) {
  const std::string text = TRY(decode_text(request.text, request.name));
  std::vector<tickets::Ticket> tickets;
  for (auto& record : TRY(records_in(text, request.name)))
    tickets.push_back(TRY(imported_ticket(std::move(record), tickets.size() + 1, request)));
  ImportCounts counts;
  if (tickets.empty()) return counts;
  const auto project = TRY(project::Project::open(caller));
  project->start_journal();
  if (!project->store.initialised()) TRY(project->store.initialise(request.sprint));
  TRY(edit_backlog(*project, [&](tickets::Transaction& all) -> Result<> {
    counts = TRY(create_unknown(all, std::move(tickets), request.source, is_checklist(text, request.name)));
    return {};
  }));
  for (const auto& each : tickets_with_missing_blockers(project->store, ""))
    project->context.notice(each.id + ": " + each.reason);
  return counts;
}

Result<std::size_t> export_checklist(const project::Caller& caller, const std::string& sprint, const Path& file,
                                     bool replace) {
  const auto project = TRY(project::Project::open(caller));
  const std::vector<tickets::Ticket> tickets = TRY(project->store.list({.sprint = sprint}));
  if (path_exists(file) && !replace)
    return fail(Fault::conflict, "{} exists. Add --force to replace it.", file.string());
  std::string text = "# TODO\n\n";
  for (const auto& ticket : tickets) {
    text += fmt::format("- [{}] {} ({})\n", tickets::is_finished(ticket.status) ? 'x' : ' ',
                        replace_all(printable(ticket.name), "\n", " "), ticket.id);
  }
  project->start_journal();
  project->context.announce({Effect::Kind::file, "write", {{"paths", Strings{file.string()}}}});
  TRY(write_file(file, text));
  return tickets.size();
}

}  // namespace korun::ops
