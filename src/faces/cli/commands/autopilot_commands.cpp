#include "faces/cli/commands/autopilot_commands.hpp"

#include "faces/cli/commands/commands.hpp"
#include "faces/cli/console.hpp"
#include "faces/cli/terminal.hpp"
#include "ide/detection.hpp"
#include "ide/logs.hpp"
#include "ops/ide/ide_control.hpp"
#include "ops/ide/ide_daemon.hpp"

namespace korun::cli {
namespace {

using SocketFlag = std::shared_ptr<std::string>;

std::string audit_line(const std::string& time, const std::string& event, const Json& fields) {
  std::string line = fmt::format("{} {}", time, event);
  for (const auto& [key, value] : fields.items()) {
    const std::string text = text_at(fields, key);
    const bool is_word = !text.empty() && text.find_first_of(" \n\"=") == std::string::npos;
    if (key != "ts" && key != "event" && !value.is_null())
      line += fmt::format(" {}={}", key, is_word ? text : dump_json(value));
  }
  return journal::one_line(line) + '\n';
}

CommandSpec daemon_action(const SocketFlag& socket) {
  const auto request = std::make_shared<ops::DaemonRequest>();
  const auto idempotent = std::make_shared<bool>();
  const auto run = [=](const Invocation& invocation) -> Result<int> {
    request->socket = *socket;
    const auto show = [](const Event& event) {
      if (const auto* log = event.as<events::AutopilotLog>())
        write_out(audit_line(iso_time(now()).substr(11, 8), log->event, log->fields));
      if (event.is<events::Notice>()) write_out(paint(journal::remarks_on(event, false), stderr), stderr);
    };
    const auto ended = ops::run_autopilot_daemon({invocation.folder, invocation.stop, show}, *request);
    if (!ended && (ended.error().fault != Fault::conflict || !*idempotent)) return std::unexpected(ended.error());
    if (!ended) write_out("A daemon is running there already.\n");
    return 0;
  };
  return {
      "daemon",
      "Run the daemon that IDEs' plugins connect to",
      {{"--ide", &request->ide, "Listen on this IDE's own socket"},
       {"--idempotent", idempotent.get(), "Exit with 0 if one is running already"},
       {"--handoff,!--no-handoff", &request->hands_off, "Send the brief when a chat's session ends (default: on)"},
       {"--handoff-cooldown", &request->handoff_cooldown, "But not within this many seconds of a prompt (default: 2)"}},
      run};
}

struct DriveArguments {
  ide::DriveRequest request;
  ops::DriveOptions options;
  Strings words;
  std::string file;
  double delay = 0;

  std::vector<Option> shared_options() {
    return {ide_option(&request.ide),
            {"--submit,!--no-submit", &request.submit, "Submit it, and not only put it in the chat (default: on)"},
            {"--require-plugin", &request.require_plugin, "Never use the keyboard"},
            {"--dry-run", &options.dry_run, "Only say what would be sent"}};
  }
};

// As in koru, a missing daemon is a mistake of usage.
Result<int> report_drive(const Result<Json>& reply) {
  if (reply) return write_autopilot_reply(*reply);
  return fail(reply.error().fault == Fault::unavailable ? Fault::bad_input : reply.error().fault, "{}",
              reply.error().message);
}

CommandSpec drive_action(const SocketFlag& socket) {
  const auto given = std::make_shared<DriveArguments>();
  const auto run = [=](const Invocation& invocation) -> Result<int> {
    ide::DriveRequest& request = given->request;
    if (int(!request.text.empty()) + int(!given->words.empty()) + int(!given->file.empty()) != 1)
      return fail(Fault::bad_input, "give the prompt in one way: as words, with --prompt or with --prompt-file");
    if (!given->options.direct && (given->delay > 0 || !given->options.profile.empty()))
      return fail(Fault::bad_input, "--os-profile and --delay-seconds go with --direct");
    if (!given->words.empty()) request.text = join(given->words, " ");
    if (!given->file.empty()) request.text = without_bom(TRY(read_file(given->file, ide::largest_ide_prompt)));
    given->options.socket = *socket;
    given->options.delay = from_seconds(given->delay);
    return report_drive(ops::drive_ide(Console(invocation, stderr).caller(), request, given->options));
  };
  std::vector<Option> options = {
      {"text", &given->words, "The prompt"},
      {"-p,--prompt", &given->request.text, "The same, as one word"},
      {"--prompt-file", &given->file, "The same, from a file"},
      {"--direct", &given->options.direct, "Type it, with no daemon"},
      {"--os-profile", &given->options.profile, "First click at the place that was calibrated under this name"},
      {"--delay-seconds", &given->delay, "Wait first, so that you can put the caret in the chat"}};
  append(options, given->shared_options());
  return {"drive", "Send a prompt to an IDE's chat", options, run};
}

CommandSpec handoff_action(const SocketFlag& socket) {
  const auto given = std::make_shared<DriveArguments>();
  const auto run = [=](const Invocation& invocation) -> Result<int> {
    given->options.socket = *socket;
    const auto reply = ops::hand_brief_to_ide(Console(invocation, stderr).caller(), given->request, given->options);
    if (!reply || !given->options.dry_run) return report_drive(reply);
    write_out(text_at(*reply, "text"));
    return 0;
  };
  return {"handoff", "Send it the brief", given->shared_options(), run};
}

std::string explain_status(const Json& status) {
  std::vector<Strings> rows;
  for (const auto& each : field(status, "plugins")) {
    rows.push_back({"connected", journal::one_line(text_at(each, "ide")), journal::one_line(text_at(each, "version")),
                    journal::one_line(join(strings_at(each, "workspaceFolders"), ", "))});
  }
  if (const Json& rejected = field(status, "rejected_plugins"); rejected.is_array() && !rejected.empty()) {
    rows.push_back({"last refused", journal::one_line(text_at(rejected.back(), "ide")),
                    journal::one_line(text_at(rejected.back(), "version")),
                    journal::one_line(text_at(rejected.back(), "message"))});
  }
  return rows.empty() ? "No plugin is connected. `korun autopilot manage` says why.\n" : ops::columns(rows);
}

std::vector<CommandSpec> daemon_queries(const SocketFlag& socket) {
  const auto ide = std::make_shared<std::string>("auto");
  const auto explains = std::make_shared<bool>();
  const auto as_json = std::make_shared<bool>();
  const auto status = [ide, socket, explains, as_json](const Invocation& invocation) -> Result<int> {
    const Json reply = TRY(ops::autopilot_status({invocation.folder, invocation.stop}, *ide, *socket));
    if (*explains) write_out(explain_status(reply), stderr);
    return write_autopilot_reply(reply);
  };
  const auto shutdown = [=](const Invocation& invocation) -> Result<int> {
    const auto reply = ops::stop_autopilot({invocation.folder, invocation.stop}, *ide, *socket);
    if (reply || reply.error().fault != Fault::unavailable) return write_autopilot_reply(TRY(reply));
    write_out("No daemon is running.\n");
    return 0;
  };
  return {
      {"status",
       "Print the daemon's state and its plugins, as JSON",
       {ide_option(ide.get()), {"--explain", explains.get(), "Also in words, on stderr"}, {"--json", as_json.get()}},
       status},
      {"shutdown", "Stop the daemon", {ide_option(ide.get())}, shutdown}};
}

CommandSpec tail_action() {
  struct Arguments {
    int lines = 20;
    std::string log;
    bool of_plugins = false;
    std::string format = "text";
  };
  const auto given = std::make_shared<Arguments>();
  const auto run = [given](const Invocation&) -> Result<int> {
    const Path file = !given->log.empty() ? real_path(given->log)
                      : given->of_plugins ? ide::plugin_log_file()
                                          : ide::audit_log_file();
    if (!path_exists(file)) return fail("there is no log at {} yet", file.string());
    const auto records = TRY(ide::last_records(file, given->lines));
    std::string text;
    for (const auto& each : records) text += audit_line(text_at(each, "ts"), text_at(each, "event"), each);
    given->format == "json" ? write_json(records) : write_out(text);
    return 0;
  };
  return {"tail",
          "Print the end of the audit log",
          {{"-n,--lines", &given->lines, "This many records (default: 20)"},
           {"--plugins", &given->of_plugins, "Of what plugins have logged, instead"},
           {"--log", &given->log, "Of this file, instead"},
           {"--format", &given->format, "How to print it (default: text)", {"text", "json"}}},
          run};
}

}  // namespace

int write_autopilot_reply(const Json& reply) {
  write_json(with_sorted_keys(reply));
  return field(reply, "ok") == false ? 1 : 0;
}

std::string running_ides_text(const Json& ides) {
  std::vector<Strings> rows;
  for (const auto& each : ides)
    rows.push_back({text_at(each, "id"), text_at(each, "label"), "pid " + dump_json(each["pid"]),
                    journal::one_line(text_at(each, "exe"))});
  return rows.empty() ? "No IDE is running.\n" : ops::columns(rows);
}

CommandSpec autopilot_command() {
  const auto socket = std::make_shared<std::string>();
  const auto list = [](const Invocation&) -> Result<int> {
    write_out(running_ides_text(ide::running_ides()));
    return 0;
  };
  std::vector<CommandSpec> actions = {daemon_action(socket), drive_action(socket), handoff_action(socket)};
  append(actions, daemon_queries(socket));
  actions.push_back(tail_action());
  actions.push_back({"ide-list", "List the IDEs that are running", {}, list});
  append(actions, autopilot_setup_actions(socket));
  return {.name = "autopilot",
          .help = "Send prompts to an IDE's chat",
          .options = {{"--socket", socket.get(), "The daemon's socket; give it before the action"}},
          .subcommands = std::move(actions)};
}

}  // namespace korun::cli
