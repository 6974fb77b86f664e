#include "agent/tools/tool.hpp"

namespace korun::tools {
namespace {

constexpr std::size_t longest_script = std::size_t{64} << 10U;
constexpr Duration longest_wait = std::chrono::minutes(10);
constexpr Duration longest_job = std::chrono::hours(4);
constexpr Duration wait_for_job_output = std::chrono::seconds(5);

std::string output_then(std::string_view output, std::string_view ending) {
  const std::string shown = head_and_tail(printable(output), tool_result_limit / 2);
  return fmt::format("{}{}{}", shown, shown.empty() || shown.ends_with('\n') ? "" : "\n", ending);
}

Result<> check_script_size(const std::string& script) {
  if (script.size() <= longest_script && !script.contains('\0')) return {};
  return fail("A command must be text of at most {} KiB.", longest_script >> 10U);
}

Result<std::string> run_bash(const ToolUse& use) {
  ShellCall call{.script = use.text("command"), .read_only = use.kit.permissions.mode() != config::Mode::edit};
  if (trim(call.script).empty()) return fail("The command is empty.");
  TRY(check_script_size(call.script));
  TRY(use.require({.kind = ToolAction::Kind::command, .subject = call.script, .script = call.script}));
  const Duration longest = use.flag("background") ? longest_job : longest_wait;
  if (use.flag("background")) call.timeout = longest;
  if (use.count("timeout") > 0) call.timeout = std::min<Duration>(std::chrono::seconds(use.count("timeout")), longest);
  if (!use.flag("background")) return run_for_model(use, std::move(call));
  const std::size_t number = TRY(use.kit.jobs.start(std::move(call), use.context));
  return fmt::format(
      R"(Started job {0}. To see its output, call more_tools with name shell_output and arguments {{"shell_id": {0}}}; )"
      "shell_kill ends it.{1}",
      number, use.kit.tool_context.settings.sandboxed ? " Other commands cannot reach its ports." : "");
}

Result<std::string> show_job_output(const ToolUse& use) {
  TRY(use.require({}));
  const Pattern filter = TRY(Pattern::compile(use.text("filter_str")));
  std::string kept;
  std::string ending;
  // Lines that the filter drops do not end the wait.
  for (const Stopwatch waited; kept.empty() && ending.empty() && waited.elapsed() < wait_for_job_output;) {
    const auto news =
        TRY(use.kit.jobs.take_news(use.count("shell_id"), wait_for_job_output - waited.elapsed(), use.context));
    const std::string masked = use.kit.tool_context.secrets.mask(news.output);
    for (const auto line : split_lines(masked)) {
      if (filter.found_in(line)) kept.append(line).push_back('\n');
    }
    ending = news.ending;
  }
  return output_then(kept, ending.empty() ? "[still running]" : ending);
}

Result<std::string> kill_job(const ToolUse& use) {
  TRY(use.require({}));
  TRY(use.kit.jobs.stop(use.count("shell_id")));
  return fmt::format("Job {} has ended.", use.count("shell_id"));
}

}  // namespace

Result<std::string> run_for_model(const ToolUse& use, ShellCall call) {
  TRY(check_script_size(call.script));
  call.read_only = call.read_only || use.kit.permissions.mode() != config::Mode::edit;
  const Exit exit = TRY(use.kit.tool_context.shell(call, use.context));
  return output_then(exit.out + exit.err, ending_of(exit, call.timeout));
}

ToolList shell_tools() {
  constexpr auto runs = Tool::Nature::runs;
  return {
      {{"bash", "Run a shell command in the project's root.",
        parameters_of({"command", "timeout?:integer Seconds", "background?:boolean"})},
       runs,
       "running",
       run_bash},
      {{"shell_output", "Show the new output of a background job.",
        parameters_of({"shell_id:integer", "filter_str? Only lines that match this regular expression"})},
       runs,
       "reading a job's output",
       show_job_output},
      {{"shell_kill", "End a background job.", parameters_of({"shell_id:integer"})}, runs, "ending a job", kill_job},
  };
}

}  // namespace korun::tools
