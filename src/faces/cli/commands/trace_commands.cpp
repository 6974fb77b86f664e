#include "compat/actions.hpp"
#include "faces/cli/commands/commands.hpp"
#include "faces/cli/console.hpp"
#include "faces/cli/terminal.hpp"
#include "ops/runs/replay.hpp"

namespace korun::cli {
namespace {

struct TraceArguments {
  journal::TraceQuery query;
  int limit = 0;
  int sequence = 0;
  std::string format;
  std::string action;
  std::string from;
  bool dry_run = false;
  bool validate = false;
  bool yes = false;

  journal::TraceQuery whole_query() const {
    journal::TraceQuery whole = query;
    whole.sequence = sequence;
    whole.indexes = !dry_run;
    if (limit > 0) whole.limit = limit;
    return whole;
  }
};

Json trace_json(const ops::Trace& trace) {
  Json events = Json::array();
  for (const auto& envelope : trace.envelopes) {
    Json& event = events.emplace_back();
    for (const char* key : {"sequence", "event_type", "occurred_at", "aggregate_id", "payload"})
      event[key] = field(envelope, key);
  }
  return with_sorted_keys({{"project", trace.folder.string()}, {"count", events.size()}, {"events", events}});
}

std::string trace_view(const ops::Trace& trace, const std::string& format) {
  if (trace.envelopes.empty()) return fmt::format("No events match in {}", journal::one_line(trace.folder.native()));
  if (format == "path") return journal::to_path(trace.records());
  Strings parts;
  for (const auto& record : trace.records())
    parts.push_back(format == "dsl" ? journal::to_dsl(record) : journal::to_compact(record));
  return join(parts, format == "dsl" ? "\n\n" : "\n");
}

Result<int> replay_action(const project::Caller& caller, const TraceArguments& given) {
  const compat::ActionUse use = given.dry_run    ? compat::ActionUse::explain
                                : given.validate ? compat::ActionUse::validate
                                                 : compat::ActionUse::execute;
  const Json action = TRY(compat::use_action(caller, given.action, use));
  const Json& execution = field(action, "execution");
  const Json& validation = field(action, "validation");
  if (given.format == "json") {
    write_json(with_sorted_keys(action));
  } else {
    const std::string label = text_at(action, "label");
    const std::string output = printable(trim(text_at(execution, "output") + text_at(validation, "reason")));
    write_out(fmt::format("{}: {}\n{}{}", journal::one_line(text_at(action, "dsl")), label.empty() ? "unknown" : label,
                          output, output.empty() ? "" : "\n"));
  }
  return field(execution, "ok") == false || field(validation, "passed") == false ? 1 : 0;
}

Result<std::vector<journal::TraceRecord>> records_to_replay(const project::Caller& caller,
                                                            const TraceArguments& given) {
  if (!given.action.empty()) return journal::parse_dsl(given.action, "the record");
  if (!given.from.empty()) return journal::parse_dsl(TRY(read_file(given.from, std::size_t{16} << 20U)), given.from);
  journal::TraceQuery query = given.whole_query();
  query.kind = events::ControlCommand::kind;
  return TRY(ops::read_trace(caller, query)).records();
}

std::string replay_plan_text(const std::vector<ops::ReplayStep>& steps) {
  std::string text;
  for (const auto& step : steps) {
    text += step.refusal.empty()
                ? fmt::format("run   {}\n", step.shown)
                : fmt::format("skip  {} ({})\n", shorten(step.shown, 60), journal::one_line(step.refusal));
  }
  return text;
}

void show_replay_outcome(const std::vector<ops::ReplayStep>& steps, bool as_json) {
  Json commands = Json::array();
  for (const auto& step : steps) {
    Json& row = commands.emplace_back(Json{{"command", step.shown},
                                           {"replayable", step.refusal.empty()},
                                           {"refusal", step.refusal.empty() ? Json() : Json(step.refusal)},
                                           {"execution", nullptr}});
    if (!step.succeeded.has_value()) continue;
    row["execution"] = {{"ok", step.succeeded == true}, {"returncode", step.code}, {"output", step.output}};
    if (as_json) continue;
    write_out(fmt::format("\n{} {} ({})\n{}{}", step.succeeded == true ? "✓" : "✗", shorten(step.shown, 100), step.code,
                          trim(step.output), trim(step.output).empty() ? "" : "\n"));
  }
  if (as_json) write_json(with_sorted_keys({{"commands", commands}}));
}

Result<int> replay_commands(const project::Caller& caller, const TraceArguments& given) {
  if (given.validate) return fail(Fault::bad_input, "--validate is for actions; --dry-run shows recorded commands");
  auto steps = TRY(ops::plan_replay(caller, TRY(records_to_replay(caller, given))));
  const bool as_json = given.format == "json";
  write_out(replay_plan_text(steps), as_json ? stderr : stdout);
  const auto runnable = static_cast<std::size_t>(std::ranges::count(steps, "", &ops::ReplayStep::refusal));
  if (!given.dry_run) {
    if (runnable == 0) return fail("there is no command here that can be replayed");
    const std::string question = fmt::format("Run {} again, outside the sandbox?", count_of(runnable, "command"));
    if (!given.yes && !caller.confirm) return fail(Fault::bad_input, "nothing was run. Add --yes to run them.");
    if (!given.yes && !caller.confirm(question)) return fail("nothing was run");
    TRY(ops::run_replay(caller, steps));
  }
  show_replay_outcome(steps, as_json);
  return std::ranges::any_of(steps, [](const ops::ReplayStep& step) { return step.succeeded == false; }) ? 1 : 0;
}

std::vector<Option> trace_filters(TraceArguments& given) {
  return {{"--corr", &given.query.corr, "Only the events of this run"},
          {"--ticket", &given.query.ticket, "Only the events of this ticket"},
          {"--limit", &given.limit, fmt::format("The last this many (default: {})", journal::default_trace_limit)}};
}

}  // namespace

CommandSpec observe_command() {
  const auto given = std::make_shared<TraceArguments>();
  const auto run = [given](const Invocation& invocation) -> Result<int> {
    const ops::Trace trace = TRY(ops::read_trace({invocation.folder, invocation.stop}, given->whole_query()));
    if (given->format == "json") write_json(trace_json(trace));
    if (given->format != "json") write_out(trace_view(trace, given->format) + "\n");
    return 0;
  };
  auto options = trace_filters(*given);
  options.push_back({"--format", &given->format, "The view (default: compact)", {"compact", "dsl", "json", "path"}});
  auto actions = observe_actions();
  actions.push_back({"trace", "Show what was done, step by step", options, run});
  return {.name = "observe", .help = "Look into the journal, or watch the screen", .subcommands = actions};
}

CommandSpec replay_command() {
  const auto given = std::make_shared<TraceArguments>();
  const auto run = [given](const Invocation& invocation) -> Result<int> {
    const bool filters =
        !given->query.corr.empty() || !given->query.ticket.empty() || given->sequence + given->limit > 0;
    if (std::ranges::count(std::array{filters, !given->action.empty(), !given->from.empty()}, true) != 1) {
      return fail(Fault::bad_input,
                  "name one thing to replay: an action such as 'ticket input PLF-001', --from FILE, "
                  "or events by --sequence, --ticket, --corr or --limit");
    }
    Console console(invocation, stderr);
    console.finish();
    const bool is_action = !given->action.empty() && !trim(given->action).starts_with('@');
    return is_action ? replay_action(console.caller(), *given) : replay_commands(console.caller(), *given);
  };
  auto options = trace_filters(*given);
  append(options, {{"action", &given->action, "One of koru's actions, or a record in the DSL"},
                   {"--sequence", &given->sequence, "The one event of this number"},
                   {"--from", &given->from, "The records in this file of the DSL"},
                   {"--dry-run,--explain", &given->dry_run, "Only show what would run"},
                   {"--validate", &given->validate, "Check for an action's effect instead of running it"},
                   {"-y,--yes", &given->yes, "Run recorded commands without asking"},
                   {"--format", &given->format, "How to print the result (default: text)", {"text", "json"}}});
  return {"replay", "Show recorded commands and run them again", options, run};
}

}  // namespace korun::cli
