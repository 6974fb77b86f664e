// The verbs that delete, change, import or export many tickets at once.
#include <unistd.h>

#include <set>

#include "faces/cli/terminal.hpp"
#include "faces/cli/ticket_verb.hpp"
#include "ops/tickets/ticket_edits.hpp"
#include "ops/tickets/ticket_exchange.hpp"
#include "util/formats/yaml.hpp"

namespace korun::cli {
namespace {

struct ManyTickets {
  Strings ids;
  tickets::TicketFilter filter{.sprint = ""};
  std::string status;
  ops::TicketChanges changes;
  bool dry_run = false;
  bool force = false;
};

std::vector<Option> many_tickets_options(ManyTickets& given, const char* status_flag, std::vector<Option> options) {
  append(options, {{"-s,--sprint", &given.filter.sprint, "Only tickets in this sprint (default: all)"},
                   {status_flag, &given.status, "Only tickets with this status"},
                   {"--dry-run", &given.dry_run, "Only list them"},
                   {"-f,--force", &given.force, "Do not ask"},
                   {"--source", &given.filter.source, "Only tickets filed by this tool"},
                   {"-l,--label", &given.filter.labels, "Only tickets with this label; repeat it to allow others"},
                   {"--files", &given.filter.files, "Only tickets with a file that matches this glob; repeatable"}});
  return options;
}

// Lists the named tickets and, if `filtered`, those that match. Gives them unless this is a dry run or the user
// declines.
Result<Strings> confirmed_tickets(const project::Caller& caller, ManyTickets& given, bool filtered,
                                  std::string_view verb) {
  const tickets::Store store = ops::store_near(caller).dry();
  if (given.filter.sprint.empty()) given.filter.sprint = "all";
  TRY(ops::filter_by_status(given.filter, given.status));
  Strings ids;
  std::set<std::string> seen;
  std::string lines;
  for (const auto& id : given.ids) {
    if (!seen.insert(id).second) continue;
    ids.push_back(id);
    lines += fmt::format("  - {}\n", journal::one_line(id));
  }
  std::vector<tickets::Ticket> matches;
  if (filtered) matches = TRY(store.list(given.filter));
  // An id reaches the first ticket that has it, which may not be the one that matched.
  std::map<std::string, std::string> homes;
  if (!matches.empty()) {
    for (const auto& ticket : TRY(store.list({.sprint = "all"}))) homes.emplace(ticket.id, ticket.sprint);
  }
  for (const auto& ticket : matches) {
    if (homes[ticket.id] != ticket.sprint)
      return fail(Fault::conflict, "{} is in both {} and {}; rename one.", ticket.id, homes[ticket.id], ticket.sprint);
    if (!seen.insert(ticket.id).second) continue;
    ids.push_back(ticket.id);
    lines += fmt::format("  - {}: {}\n", journal::one_line(ticket.id), journal::one_line(ticket.name));
  }
  if (ids.empty()) {
    write_out("⚠ No tickets match the specified criteria.\n");
    return ids;
  }
  write_out(fmt::format("Tickets to {}: ({} total)\n{}", verb, ids.size(), lines));
  if (given.dry_run) {
    write_out(fmt::format("--dry-run: No tickets were {}d.\n", verb));
    return Strings();
  }
  if (given.force || ask_yes_or_no(fmt::format("{} {}?", verb, count_of(ids.size(), "ticket")), caller.stop))
    return ids;
  if (!can_ask()) return fail("Cancelled. Add --force to go on without being asked.");
  write_out("Cancelled.\n");
  return Strings();
}

CommandSpec ticket_delete_verb() {
  const auto given = std::make_shared<ManyTickets>();
  const auto run = [given](const project::Caller& caller) -> Result<int> {
    const tickets::TicketFilter& filter = given->filter;
    const bool filtered = !filter.sprint.empty() || !given->status.empty() || !filter.source.empty() ||
                          !filter.labels.empty() || !filter.files.empty();
    Strings ids = TRY(confirmed_tickets(caller, *given, filtered, "delete"));
    if (ids.empty()) return 0;
    const Strings deleted = TRY(ops::delete_tickets(caller, ids));
    if (!deleted.empty()) report_success(fmt::format("Deleted {} ticket(s): {}", deleted.size(), join(deleted, ", ")));
    const std::set<std::string> gone(deleted.begin(), deleted.end());
    std::erase_if(ids, [&](const std::string& id) { return gone.contains(id); });
    if (!ids.empty())
      write_out(fmt::format("⚠ {} ticket(s) not found: {}\n", ids.size(), journal::one_line(join(ids, ", "))));
    return 0;
  };
  return ticket_verb("delete", "Delete the named tickets, and those that match the filters",
                     many_tickets_options(*given, "--status", {{"ids", &given->ids, "Tickets, such as PLF-001"}}), run);
}

CommandSpec ticket_bulk_verb() {
  const auto given = std::make_shared<ManyTickets>();
  ops::TicketChanges& changes = given->changes;
  const auto run = [given](const project::Caller& caller) -> Result<int> {
    if (given->changes == ops::TicketChanges()) return fail("No updates specified. --help lists them.");
    const Strings ids = TRY(confirmed_tickets(caller, *given, true, "update"));
    if (ids.empty()) return 0;
    TRY(ops::update_tickets(caller, ids, given->changes));
    return report_success(fmt::format("Updated {} ticket(s): {}", ids.size(), join(ids, ", ")));
  };
  return ticket_verb("bulk-update", "Change every ticket that matches the filters",
                     many_tickets_options(*given, "--status-filter",
                                          {{"--new-status", &changes.status, "Their new status"},
                                           {"--new-priority", &changes.priority, "Their new priority"},
                                           {"--add-label", &changes.add_labels, "A label to add; repeatable"},
                                           {"--remove-label", &changes.remove_labels, "A label to remove; repeatable"},
                                           {"--move-to-sprint", &changes.sprint, "Their new sprint"}}),
                     run);
}

Result<std::string> piped_tickets() {
  std::string text;
  std::array<char, 65536> block{};
  while (text.size() <= max_yaml_bytes) {
    const auto count = read(STDIN_FILENO, block.data(), block.size());
    if (count < 0) return fail_errno("read", "the input");
    if (count == 0) return text;
    text.append(block.data(), static_cast<std::size_t>(count));
  }
  return fail(Fault::bad_input, "the input is larger than the limit of {} MiB", max_yaml_bytes >> 20U);
}

Result<int> run_import(const project::Caller& caller, ops::ImportRequest request) {
  const bool piped = request.name.empty();
  if (piped && isatty(STDIN_FILENO) != 0)
    return fail(Fault::bad_input, "pipe in the tickets, or name a file with --from");
  if (piped) request.name = "the input";
  request.text = TRY(piped ? piped_tickets() : read_file(request.name, max_yaml_bytes));
  const auto [created, known] = TRY(ops::import_tickets(caller, request));
  return report_success(fmt::format("Created {} tickets from {}{}", created, request.source,
                                    known == 0 ? "" : fmt::format("; {} already here", known)));
}

CommandSpec ticket_import_verb() {
  const auto given = std::make_shared<ops::ImportRequest>();
  return ticket_verb(
      "import", "Make tickets from JSON, CSV or a checklist, on standard input or in a file",
      {{"--source", &given->source, "The tool that they come from", {}, true},
       sprint_option(&given->sprint),
       {"--from", &given->name, "A .json, .csv, .tsv, .yaml or .md file"},
       {"--allow-commands", &given->allow_commands, "Accept tickets that run a command or call an address"}},
      [given](const project::Caller& caller) { return run_import(caller, *given); });
}

CommandSpec import_todo_verb() {
  const auto given = std::make_shared<ops::ImportRequest>(ops::ImportRequest{.name = "TODO.md", .source = "todo"});
  return ticket_verb("import-todo", "Make tickets from the unticked boxes of a checklist",
                     {{"--file", &given->name, "A .md file (default: TODO.md)"}, sprint_option(&given->sprint)},
                     [given](const project::Caller& caller) { return run_import(caller, *given); });
}

CommandSpec export_todo_verb() {
  struct Arguments {
    std::string file = "TODO.md";
    std::string sprint = "current";
    bool force = false;
  };
  const auto given = std::make_shared<Arguments>();
  const auto run = [given](const project::Caller& caller) -> Result<int> {
    const std::size_t count = TRY(ops::export_checklist(caller, given->sprint, given->file, given->force));
    return report_success(fmt::format("Exported {} to {}", count_of(count, "ticket"), given->file));
  };
  return ticket_verb("export-todo", "Write a sprint as a checklist",
                     {{"--file", &given->file, "Where (default: TODO.md)"},
                      sprint_option(&given->sprint),
                      {"--force", &given->force, "Replace the file"}},
                     run);
}

}  // namespace

std::vector<CommandSpec> ticket_batch_verbs() {
  return {ticket_delete_verb(), ticket_bulk_verb(), ticket_import_verb(), import_todo_verb(), export_todo_verb()};
}

}  // namespace korun::cli
