#include "faces/cli/commands/commands.hpp"
#include "faces/cli/console.hpp"
#include "faces/cli/terminal.hpp"
#include "faces/cli/ticket_verb.hpp"
#include "ops/tickets/ticket_edits.hpp"
#include "util/formats/yaml.hpp"

namespace korun::cli {

CommandSpec ticket_verb(std::string name, std::string help, std::vector<Option> options, VerbBody run,
                        const std::string* format) {
  auto guarded = [body = std::move(run), format](const Invocation& invocation) -> Result<int> {
    Console console(invocation, stderr);
    const project::Caller caller = console.caller();
    auto code = body(caller);
    for (const auto& text : ops::store_near(caller).take_notices()) caller.sink({events::Notice{text}});
    console.finish();
    if (code || code.error().fault == Fault::bad_input || code.error().fault == Fault::cancelled) return code;
    std::FILE* stream = format != nullptr && *format == "json" ? stderr : stdout;
    write_out(fmt::format("{} {}\n", paint(Tone::bad, "✗", stream), printable(code.error().message)), stream);
    return 1;
  };
  return {std::move(name), std::move(help), std::move(options), std::move(guarded)};
}

Option format_option(std::string* format, Strings choices) {
  return {"--format", format, fmt::format("How to print it (default: {})", *format), std::move(choices)};
}

Option sprint_option(std::string* sprint) { return {"-s,--sprint", sprint, "The sprint (default: current)"}; }

int report_success(std::string_view line) {
  write_out(fmt::format("{} {}\n", paint(Tone::good, "✓"), journal::one_line(line)));
  return 0;
}

int print_records(const Json& records, std::string_view format) {
  write_out(format == "json" ? dump_json(records, 2) + '\n' : printable(emit_yaml(records)));
  return 0;
}

CommandSpec ticket_command() {
  std::vector<CommandSpec> verbs = ticket_batch_verbs();
  append(verbs, ticket_planning_verbs());
  return {.name = "ticket", .help = "List, make and change tickets", .subcommands = std::move(verbs)};
}

}  // namespace korun::cli
