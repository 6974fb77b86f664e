#include <unistd.h>

#include "agent/knowledge/custom_commands.hpp"
#include "agent/knowledge/knowledge.hpp"
#include "chat/turn_remarks.hpp"
#include "faces/cli/commands/commands.hpp"
#include "faces/cli/console.hpp"
#include "faces/cli/line_chat.hpp"
#include "faces/cli/terminal.hpp"
#include "faces/cli/turn_report.hpp"
#include "faces/tui/screen.hpp"
#include "faces/tui/screen_chat.hpp"
#include "util/os/switch_variable.hpp"

namespace korun::cli {
namespace {

struct AgentSessionArguments {
  chat::AgentSessionRequest session;
  Strings words;
  std::string verify;
  std::string mode;
  std::string work_dir = variable("KODRUN_WORK_DIR");
  std::string format = "text";
  bool plain = switch_variable("KODRUN_NO_TUI", false);
  bool fixes = true;
  bool verbose = false;
};

std::vector<Option> shared_agent_options(AgentSessionArguments& given) {
  config::SettingOverrides& overrides = given.session.overrides;
  return {{"--model", &overrides.model, "Use this model in place of the configured one"},
          {"--ollama-url", &overrides.ollama_url, "Use this server"},
          {"--config", &overrides.config_file, "Read this file in place of KodRun's"},
          {"--work-dir", &given.work_dir, "The same as --project"},
          {"!--no-fix", &given.fixes, "Only report what fails"},
          {"--no-tui", &given.plain, "Chat in plain lines, not on the full screen"},
          {"--verbose", &given.verbose, "Show each tool's result, and the tokens of each request"},
          {"--format", &given.format, "How to print the result (default: text)", {"text", "json"}}};
}

Result<Invocation> in_work_dir(Invocation invocation, const std::string& work_dir) {
  if (work_dir.empty() || has(invocation.flags, "--project")) return invocation;
  if (!is_folder(work_dir)) return fail(Fault::bad_input, "the working folder {} does not exist", work_dir);
  invocation.folder = real_path(work_dir);
  return invocation;
}

Result<int> run_one_turn(const AgentSessionArguments& given, chat::TurnRequest request, const Invocation& invocation) {
  const bool as_json = given.format == "json";
  Console console(invocation, as_json ? stderr : stdout);
  console.show_details(given.verbose);
  const auto session = TRY(chat::AgentSession::open(console.caller(), given.session));
  if (request.concern.command.empty() && given.mode.empty())
    request.mode = TRY(session->saved()).mode.value_or(config::Mode::edit);
  request.fixes = given.fixes && session->settings().auto_fix;
  for (auto& path : request.concern.paths) {
    const std::string inside =
        (invocation.folder / path).lexically_normal().lexically_relative(session->project().folder);
    if (inside.starts_with("../") || inside == "..") return fail(Fault::bad_input, "{} is outside the project", path);
    path = inside;
  }
  request.concern.task = TRY(knowledge::expand_task(session->knowledge()->commands, request.concern.task));
  const chat::TurnResult result = TRY(session->take_turn(request, invocation.stop));
  console.finish();
  if (as_json) write_json(turn_to_json(result, *session));
  if (!as_json) write_out(paint(chat::remarks_on(result, request)));
  return result.succeeded() ? 0 : 1;
}

Result<> hold_chat(const AgentSessionArguments& given, const Invocation& invocation) {
  tui::use_utf8_locale();
  const ops::ChatSetup setup{given.session, config::mode_named(given.mode), given.fixes};
  if (given.plain || !tui::has_full_screen()) return run_line_chat(invocation, setup, given.verbose);
  const auto confirm = [&](const std::string& question) { return ask_yes_or_no(question, invocation.stop); };
  const std::string name =
      TRY(tui::run_screen_chat({invocation.folder, invocation.stop, {}, confirm}, setup, given.verbose));
  if (!name.empty()) write_out(paint(Tone::dim, fmt::format("To go on: korun chat -s {}", name)) + "\n");
  return {};
}

Result<int> run_chat(AgentSessionArguments& given, const Invocation& called) {
  const Invocation invocation = TRY(in_work_dir(called, given.work_dir));
  std::string task = join(given.words, " ");
  if (given.words.empty() && can_ask()) {
    if (!given.verify.empty() || given.format != "text")
      return fail(Fault::bad_input, "--verify and --format are for one task: korun [FLAGS] -- TASK");
    TRY(hold_chat(given, invocation));
    return 0;
  }
  if (given.words.empty() && isatty(STDIN_FILENO) == 0) task = without_bom(read_input(invocation.stop));
  if (task.size() >= max_input_bytes)
    return fail(Fault::bad_input, "a task can be up to 1 MiB; put the rest in a file");
  const bool resumes = given.session.resumes_latest || !given.session.conversation.empty();
  if (trim(task).empty() && !resumes)
    return fail(Fault::bad_input, "the task is empty. Give it after --, or on standard input.");
  return run_one_turn(
      given,
      {{.task = std::string(trim(task))}, given.verify, config::mode_named(given.mode).value_or(config::Mode::edit)},
      invocation);
}

CommandSpec chat_command() {
  const auto given = std::make_shared<AgentSessionArguments>();
  std::vector<Option> options = {
      {"task", &given->words, "One task, done with no questions; also `korun -- TASK`, or on standard input"},
      {"--verify", &given->verify, "A command that fails now, and passes once the task is done"},
      {"--mode", &given->mode, "Only edit changes files", {"plan", "edit", "chat"}},
      {"--resume,--continue", &given->session.resumes_latest, "Go on with the latest conversation"},
      {"-s,--session", &given->session.conversation, "Name the conversation, or go on with the one of that name"}};
  append(options, shared_agent_options(*given));
  return {"chat", "Work with the built-in agent in your checkout; `korun -- TASK` does one task", options,
          [given](const Invocation& invocation) { return run_chat(*given, invocation); }};
}

CommandSpec check_command(const std::string& name, const std::string& help) {
  const auto given = std::make_shared<AgentSessionArguments>();
  std::vector<Option> options = {{"path", &given->words, "Only these files, folders or packages", {}, name == "fix"}};
  append(options, shared_agent_options(*given));
  return {name, help, options, [given, name](const Invocation& invocation) -> Result<int> {
            const Invocation moved = TRY(in_work_dir(invocation, given->work_dir));
            return run_one_turn(*given, {{name, given->words}}, moved);
          }};
}

}  // namespace

std::vector<CommandSpec> agent_commands() {
  return {chat_command(), check_command("build", "Build the project, and fix what fails"),
          check_command("test", "Run the tests, and fix what fails"),
          check_command("lint", "Run the linters and formatters, and fix what they find"),
          check_command("fix", "Fix what any gate finds in a file")};
}

}  // namespace korun::cli
