#include "ops/runs/replay.hpp"

#include "domain/control.hpp"
#include "ops/changes/git_guard.hpp"
#include "util/core/words.hpp"
#include "util/formats/url.hpp"
#include "util/net/http.hpp"
#include "util/process/process.hpp"
#include "util/secrets/secrets.hpp"

namespace korun::ops {
namespace {

// koru keeps the address in the operation, and the body as JSON.
HttpRequest recorded_request(const Json& data) {
  const std::string operation = text_at(data, "operation");
  const auto space = operation.find(' ');
  const Json& args = field(data, "args");
  HttpRequest request{.method = operation.substr(0, space),
                      .url = args.contains("url") ? text_at(args, "url") : operation.substr(space + 1),
                      .body = text_at(args, "body")};
  if (const Json& body = field(args, "body"); body.is_structured() && !body.empty()) {
    request.body = dump_json(body);
    request.headers["Content-Type"] = "application/json";
  }
  for (const auto& each : field(args, "headers").items())
    request.headers[each.key()] = text_at(args["headers"], each.key());
  return request;
}

Path recorded_folder(const project::Project& project, const Json& args) {
  return real_path(project.folder / text_at(args, "cwd"));
}

// Characters that a terminal would not show must not hide a part of what is about to run.
std::string fully_shown(const std::string& text) {
  return printable(text) == text && text.find_first_of("\n\t") == std::string::npos ? text : dump_json(text);
}

std::string describe_command(const project::Project& project, const Json& data) {
  const Json& args = field(data, "args");
  if (text_at(data, "surface") == "shell_cli") {
    const Path folder = recorded_folder(project, args).lexically_relative(project.folder);
    const std::string words = quote_words(strings_at(args, "argv"));
    return fully_shown(folder == "." ? words : fmt::format("cd {} && {}", shell_quote(folder.native()), words));
  }
  if (text_at(data, "surface") != "api") return fully_shown(text_at(data, "operation") + " " + dump_json(args));
  const HttpRequest request = recorded_request(data);
  std::string text = request.method + " " + request.url;
  for (const auto& [name, value] : request.headers) text += fmt::format(" [{}: {}]", name, value);
  return fully_shown(request.body.empty() ? text : text + " " + request.body);
}

std::string replay_refusal(const project::Project& project, const journal::TraceRecord& record) {
  const Json& args = field(record.data, "args");
  const std::string surface = text_at(record.data, "surface");
  if (record.actor == "autonomy-next") return "koru only suggested it";
  if (std::string gap = gap_in_arguments(args); !gap.empty()) return gap;
  if (field(record.data, "replayable") != true) return "it is not replayable";
  if (surface == "api") {
    const std::string url = recorded_request(record.data).url;
    const bool whole = url.contains("://") && Url::parse(url) && (url.contains('?') || field(args, "query").empty());
    return whole ? "" : "its address was not recorded in full";
  }
  if (surface != "shell_cli") return "korun cannot act on the surface " + surface;
  const Strings argv = strings_at(args, "argv");
  if (argv.empty() || argv.size() != field(args, "argv").size()) return "it names no command";
  const Path folder = recorded_folder(project, args);
  if (!is_inside(folder, project.folder) || !is_folder(folder)) return "its folder is not in this project";
  const auto allowed = project.policy.check_command(quote_words(argv), folder);
  return allowed ? "" : allowed.error().message;
}

Result<> run_step(const project::Project& project, ReplayStep& step) {
  const Context context = project.context.about(step.record.ticket);
  if (text_at(step.record.data, "surface") == "api") {
    const auto response = send_http(recorded_request(step.record.data), context);
    if (!response && response.error().fault == Fault::cancelled) return std::unexpected(response.error());
    step.succeeded = response && response->succeeded();
    step.code = response ? response->status : 0;
    step.output = response ? response->body : response.error().message;
    return {};
  }
  const Json& args = field(step.record.data, "args");
  Command command{
      .argv = strings_at(args, "argv"), .cwd = recorded_folder(project, args), .timeout = std::chrono::hours(1)};
  command.environment = TRY(guarded_environment(project));
  if (!step.record.ticket.empty()) command.environment["KORUN_TICKET"] = step.record.ticket;
  const auto exit = run_process(command, context);
  if (!exit && exit.error().fault == Fault::cancelled) return std::unexpected(exit.error());
  step.succeeded = exit && exit->succeeded();
  step.code = exit ? exit->code : 127;
  step.output = exit ? exit->out : exit.error().message;
  return {};
}

}  // namespace

std::vector<journal::TraceRecord> Trace::records() const {
  std::vector<journal::TraceRecord> all;
  all.reserve(envelopes.size());
  for (const auto& envelope : envelopes) all.push_back(journal::TraceRecord::of(envelope));
  return all;
}

Result<Trace> read_trace(const project::Caller& caller, const journal::TraceQuery& query) {
  const bool has_own = is_folder(caller.folder / ".koru/events");
  Trace trace{has_own ? caller.folder : tickets::find_project(caller.folder).value_or(caller.folder)};
  trace.envelopes = TRY(journal::read_journal(trace.folder, query));
  return trace;
}

Result<std::vector<ReplayStep>> plan_replay(const project::Caller& caller,
                                            const std::vector<journal::TraceRecord>& records) {
  const auto project = TRY(project::Project::open(caller));
  std::vector<ReplayStep> steps;
  for (const auto& record : records) {
    if (record.kind == events::ControlCommand::kind)
      steps.push_back({record, describe_command(*project, record.data), replay_refusal(*project, record)});
  }
  return steps;
}

Result<> run_replay(const project::Caller& caller, std::vector<ReplayStep>& steps) {
  const auto project = TRY(project::Project::open(caller));
  TRY(project->require_trust(true));
  project->start_journal();
  for (auto& step : steps) {
    step.refusal = replay_refusal(*project, step.record);
    if (!step.refusal.empty()) continue;
    TRY(run_step(*project, step));
    step.output = head_and_tail(printable(project->secrets().mask(step.output)), 20000);
    if (step.succeeded != true) break;
  }
  return {};
}

}  // namespace korun::ops
