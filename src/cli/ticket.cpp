#include "base/yaml.hpp"
#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "cli/ticket_table.hpp"
#include "tickets/store.hpp"

namespace korun {
namespace {

Store store_near(const Invocation& invocation) {
  return {find_project(invocation.folder).value_or(invocation.folder), {.stop = invocation.stop}};
}

void print_records(const Json& records, std::string_view format) {
  write_out(format == "json" ? dump_json(records, 2) + '\n' : printable(emit_yaml(records)));
}

CommandSpec ticket_list_command() {
  struct Arguments {
    TicketFilter filter;
    std::string status = "all";
    std::string format = "table";
  };
  const auto given = std::make_shared<Arguments>();
  const auto run = [given](const Invocation& invocation) -> Result<int> {
    given->filter.status = parse_status(given->status);
    if (!given->filter.status && lower(given->status) != "all") {
      return fail(Fault::bad_input,
                  "there is no status '{}'; use open, in_progress, review, done, blocked, canceled or all",
                  given->status);
    }
    const Store store = store_near(invocation);
    if (given->format == "table") {
      write_out(ticket_table(TRY(store.list(given->filter)), terminal_width()));
    } else {
      print_records(TRY(store.list_records(given->filter)), given->format);
    }
    return 0;
  };
  return {"list",
          "List tickets",
          {{"-s,--sprint", &given->filter.sprint, "A sprint's name, or all (default: current)"},
           {"--status", &given->status, "Only tickets with this status"},
           {"--source", &given->filter.source, "Only tickets filed by this tool"},
           {"-l,--label", &given->filter.labels, "Only tickets with this label; repeat it to allow others"},
           {"--files", &given->filter.files, "Only tickets with a file that matches this glob; repeatable"},
           {"--format", &given->format, "How to print them (default: table)", {"table", "json", "yaml"}}},
          run};
}

CommandSpec ticket_show_command() {
  struct Arguments {
    std::string id;
    std::string format = "yaml";
  };
  const auto given = std::make_shared<Arguments>();
  const auto run = [given](const Invocation& invocation) -> Result<int> {
    auto record = store_near(invocation).get_record(given->id);
    if (!record && record.error().fault == Fault::missing) {
      // planfile's words, on planfile's stream, unless that would put them into JSON.
      fmt::print(given->format == "json" ? stderr : stdout, "✗ {}\n", printable(record.error().message));
      return 1;
    }
    print_records(TRY(std::move(record)), given->format);
    return 0;
  };
  return {
      "show",
      "Print one ticket, with the state of its blockers",
      {ticket_id_option(&given->id), {"--format", &given->format, "How to print it (default: yaml)", {"yaml", "json"}}},
      run};
}

}  // namespace

CommandSpec ticket_command() {
  return {
      .name = "ticket", .help = "List and read tickets", .subcommands = {ticket_list_command(), ticket_show_command()}};
}

}  // namespace korun
