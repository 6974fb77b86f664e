#include "faces/cli/commands/commands.hpp"
#include "faces/cli/console.hpp"
#include "faces/cli/terminal.hpp"
#include "faces/cli/ticket_table.hpp"
#include "faces/cli/ticket_verb.hpp"
#include "ops/tickets/ticket_edits.hpp"
#include "util/formats/yaml.hpp"

namespace korun {
namespace {

CommandSpec ticket_list_verb() {
  struct Arguments {
    TicketFilter filter;
    std::string status;
    std::string format = "table";
  };
  const auto given = std::make_shared<Arguments>();
  const auto run = [given](const Caller& caller) -> Result<int> {
    TRY(filter_by_status(given->filter, given->status));
    const Store store = store_near(caller);
    if (given->format == "yaml") return print_records(TRY(store.list_records(given->filter)), given->format);
    if (given->format == "json") {
      write_out(TRY(store.list_json(given->filter)));
      write_out("\n");
    } else {
      write_out(ticket_table(TRY(store.list(given->filter)), terminal_width()));
    }
    return 0;
  };
  return ticket_verb("list", "List tickets",
                     with_filter_options({{"-s,--sprint", &given->filter.sprint, "A sprint, or all (default: current)"},
                                          {"--status", &given->status, "Only tickets with this status"},
                                          format_option(&given->format, {"table", "json", "yaml"})},
                                         given->filter),
                     run, &given->format);
}

CommandSpec ticket_show_verb() {
  struct Arguments {
    std::string id;
    std::string format = "yaml";
  };
  const auto given = std::make_shared<Arguments>();
  const auto run = [given](const Caller& caller) -> Result<int> {
    return print_records(TRY(store_near(caller).get_record(given->id)), given->format);
  };
  return ticket_verb("show", "Print one ticket, with its history and the state of its blockers",
                     {ticket_id_option(&given->id), format_option(&given->format, {"yaml", "json"})}, run,
                     &given->format);
}

Result<int> explain_next(const Store& store, const std::string& sprint, const std::string& queue, bool as_json) {
  Strings ready;
  for (const auto& ticket : TRY(store.ready(sprint, queue))) ready.push_back(ticket.id);
  Json skipped = Json::array();
  std::string text = fmt::format("selected: {}\nservable ({}): {}\n", ready.empty() ? "None" : ready[0], ready.size(),
                                 join(ready, ", "));
  for (const auto& [id, reason] : TRY(store.held_back(sprint, queue))) {
    skipped.push_back({{"id", id}, {"reason", reason}});
    text += fmt::format("  {} skipped: {}\n", id, reason);
  }
  if (as_json)
    write_json({{"selected", ready.empty() ? Json() : Json(ready[0])}, {"servable", ready}, {"skipped", skipped}});
  if (!as_json) write_out(printable(text));
  return 0;
}

CommandSpec ticket_next_verb() {
  struct Arguments {
    std::string sprint = "current";
    std::string queue;
    std::string format = "yaml";
    bool debug = false;
  };
  const auto given = std::make_shared<Arguments>();
  const auto run = [given](const Caller& caller) -> Result<int> {
    const Store store = store_near(caller);
    if (given->debug) return explain_next(store, given->sprint, given->queue, given->format == "json");
    const std::vector<Ticket> ready = TRY(store.ready(given->sprint, given->queue, 1));
    if (ready.empty()) {
      write_out(given->format == "json" ? "null\n" : "No runnable ticket found.\n");
      return 0;
    }
    Json record = TRY(store.get_record(ready[0].id));
    for (const char* key : {"blocker_states", "resolved_blockers"}) record.erase(key);
    return print_records(record, given->format);
  };
  return ticket_verb("next", "Print the ticket that would be worked next",
                     {sprint_option(&given->sprint),
                      {"--queue", &given->queue, "Only tickets in this queue"},
                      {"--debug", &given->debug, "List the ready tickets, and why each other one waits"},
                      format_option(&given->format, {"yaml", "json"})},
                     run, &given->format);
}

}  // namespace

CommandSpec ticket_verb(std::string name, std::string help, std::vector<Option> options, VerbBody run,
                        const std::string* format) {
  auto guarded = [body = std::move(run), format](const Invocation& invocation) -> Result<int> {
    Console console(invocation, stderr);
    const Caller caller = console.caller();
    auto code = body(caller);
    for (const auto& text : store_near(caller).take_notices()) caller.sink({events::Notice{text}});
    console.finish();
    if (code || code.error().fault == Fault::bad_input || code.error().fault == Fault::cancelled) return code;
    std::FILE* stream = format != nullptr && *format == "json" ? stderr : stdout;
    write_out(fmt::format("{} {}\n", paint(Tone::bad, "✗", stream), printable(code.error().message)), stream);
    return 1;
  };
  return {std::move(name), std::move(help), std::move(options), std::move(guarded)};
}

CommandSpec refusing_sync(CommandSpec verb) {
  const auto asked = std::make_shared<std::pair<bool, bool>>();
  verb.options.push_back({"--sync", &asked->first, "Refused: korun talks to no outside tracker"});
  verb.options.push_back({"--sync-dry-run", &asked->second, "Refused likewise"});
  verb.run = [asked, run = std::move(verb.run)](const Invocation& invocation) -> Result<int> {
    if (!asked->first && !asked->second) return run(invocation);
    return fail(Fault::bad_input,
                "korun does not sync with outside trackers, so nothing was changed. Leave out --sync and "
                "--sync-dry-run; planfile's own `planfile sync` still works on these files.");
  };
  return verb;
}

Option format_option(std::string* format, Strings choices) {
  return {"--format", format, fmt::format("How to print it (default: {})", *format), std::move(choices)};
}

Option sprint_option(std::string* sprint) { return {"-s,--sprint", sprint, "The sprint (default: current)"}; }

std::vector<Option> with_filter_options(std::vector<Option> options, TicketFilter& filter) {
  append(options, {{"--source", &filter.source, "Only tickets filed by this tool"},
                   {"-l,--label", &filter.labels, "Only tickets with this label; repeat it to allow others"},
                   {"--files", &filter.files, "Only tickets with a file that matches this glob; repeatable"}});
  return options;
}

int report_success(std::string_view line) {
  write_out(fmt::format("{} {}\n", paint(Tone::good, "✓"), one_line(line)));
  return 0;
}

int print_records(const Json& records, std::string_view format) {
  write_out(format == "json" ? dump_json(records, 2) + '\n' : printable(emit_yaml(records)));
  return 0;
}

CommandSpec ticket_command() {
  std::vector verbs = {ticket_list_verb(), ticket_next_verb(), ticket_show_verb()};
  for (const auto more : {ticket_editing_verbs, ticket_lifecycle_verbs, ticket_planning_verbs})
    std::ranges::move(more(), std::back_inserter(verbs));
  return {.name = "ticket", .help = "List, make and change tickets", .subcommands = std::move(verbs)};
}

}  // namespace korun
