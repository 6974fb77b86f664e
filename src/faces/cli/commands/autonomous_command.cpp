#include "faces/cli/commands/commands.hpp"
#include "faces/cli/console.hpp"
#include "faces/cli/parser.hpp"
#include "faces/cli/run_options.hpp"
#include "faces/cli/terminal.hpp"
#include "ops/runs/autonomous.hpp"
#include "util/core/hash.hpp"
#include "util/os/switch_variable.hpp"

namespace korun {
namespace {

// koru's flags for what korun does not do. They are taken, so that its scripts start, and each is named in a notice.
const Strings idle_valued_flags = {"--autopilot-skip-statuses", "--diagnostic-state-dir", "--operator-ticket-queue",
                                   "--operator-ticket-priority"};
const Strings idle_switches = {"--onboarding", "--operator-pipeline", "--operator-tickets"};

struct LoopArguments {
  LoopRequest request;
  bool until_idle = false;
  int max_iterations = 50;
  std::string events = variable("KORU_STDIO_FORMAT");
  bool asks_for_the_usual = false;
  std::map<std::string, std::string> idle_values;
  std::map<std::string, bool> idle_switched;
};

std::vector<Option> cycle_options(LoopArguments& given) {
  LoopRequest& request = given.request;
  return {
      {"--max-cycles", &request.max_cycles, "Stop after this many cycles (default: never)"},
      {"--max-iterations", &given.max_iterations, "Work at most this many tickets in a cycle (default: 50)"},
      {"--ticket-sources",
       &request.sources,
       "queue: no scan; scan: one queue; all (default): scan, and every queue",
       {"queue", "scan", "all"}},
      {"--sleep-seconds", &request.sleep_seconds, "The pause between cycles; any change ends it at once (default: 30)"},
      {"--backoff-on-stagnation,!--no-backoff-on-stagnation", &request.backs_off,
       "Double the pause while nothing moves (default: on)"},
      {"--max-sleep-seconds", &request.max_sleep_seconds, "The longest such pause (default: 900)"},
      {"--stop-on-waiting-input,!--keep-waiting-input", &request.stops_on_waiting,
       "Stop when a ticket waits for a person"},
      {"--emit-events",
       &given.events,
       "jsonl: one JSON event to a line on stdout, and the rest on stderr",
       {"human", "jsonl"}},
      {"--replace-existing", &request.replaces_existing, "Stop a loop that is running in this project (on for `auto`)"},
      {"--allow-duplicate", &request.allows_duplicate, "Run beside it"},
      {"--force-init", &request.force_init, "First add what `--init` would, and is missing"},
      {"--agent-lane", &request.agent_lane, "Give shell tickets this lane's KORU_ variables (default: auto; or none)"},
      {"--topology-integration,!--no-topology-integration", &request.obeys_topology,
       "Obey the topology's pipelines (default: on)"},
      {"--semcod-artifacts,!--no-semcod-artifacts", &request.semcod_artifacts,
       "Scan the semcod tools' reports too (default: on)"},
      {"--scan-skip-if-clean", &request.skips_clean_scan, "Skip the scan after clean ones, while no file changes"},
      {"--scan-skip-after", &request.skip_scan_after, "After this many (default: 1)"},
      {"--scan-after-idle-queue,!--no-scan-after-idle-queue", &request.scans_after_idle,
       "When the queue is idle, scan again and then discover more work (on for `auto`)"},
      {"--scan-after-idle-min-interval", &request.idle_scan_interval, "At most once in this many seconds"},
      {"--idle-diagnostics",
       &request.diagnostics,
       "Run the semcod tools' checks when idle (default: off)",
       {"off", "quick", "full", "deep"}},
      {"--strict-diagnostics", &request.strict_diagnostics, "Stop with exit code 2 if one fails"},
      {"--diagnostic-tickets", &request.diagnostic_tickets, "Keep a ticket for each that fails"},
      {"--diagnostic-ticket-queue", &request.diagnostic_queue, "In this queue"},
      {"--diagnostic-ticket-priority",
       &request.diagnostic_priority,
       "At this priority (default: high)",
       {"critical", "high", "normal", "medium", "low"}},
      {"--wup-watch,!--no-wup-watch", &request.watches_wup,
       "Run `wup watch` and read its health file, if there is a wup.yaml (default: on)"},
      {"--wup-diagnostic-tickets,!--no-wup-diagnostic-tickets", &request.wup_tickets,
       "Keep a ticket for each failing service (default: on)"},
      {"--wup-ticket-queue", &request.wup_queue, "In this queue"},
      {"--wup-mode",
       &request.wup.mode,
       "Passed to wup, as are --wup-config, -deps, -debounce and its other options",
       {"default", "testql"}},
      {"--wup-deps", &request.wup.deps},
      {"--wup-scenarios-dir", &request.wup.scenarios_dir},
      {"--wup-testql-bin", &request.wup.testql_bin},
      {"--wup-track-dir", &request.wup.track_dir},
      {"--wup-config", &request.wup.config},
      {"--wup-debounce", &request.wup.debounce},
      {"--wup-cooldown", &request.wup.cooldown},
      {"--wup-quick-limit", &request.wup.quick_limit},
      {"--wup-cpu-throttle", &request.wup.cpu_throttle},
      {"--no-serve,--no-onboarding,--no-operator-pipeline,--no-operator-tickets", &given.asks_for_the_usual},
  };
}

std::vector<Option> ide_lane_options(IdeLaneOptions& ide) {
  return {
      {"--autopilot-ide", &ide.ide, "Have this IDE's chat work the tickets; auto for any that is connected"},
      {"--autopilot-action",
       &ide.action,
       "drive (default): send the ticket; handoff: the whole brief",
       {"drive", "handoff", "off"}},
      {"--no-autopilot", &ide.is_off, "Use no IDE, whatever the environment says"},
      {"--socket", &ide.socket, "The autopilot daemon's socket"},
      {"--drive-prompt", &ide.prompt,
       "Start each ticket's prompt with this, and send it alone when there is no ticket"},
      {"--submit,!--no-submit", &ide.submits, "Submit each prompt, and not only put it in the chat (default: on)"},
      {"--autopilot-on-idle-only", &ide.on_idle_only, "Prompt only in a cycle in which the queue closed nothing"},
      {"--autopilot-skip-on-diagnostics-fail,!--no-autopilot-skip-on-diagnostics-fail",
       &ide.skips_after_failed_diagnostics, "Send nothing after diagnostics have failed (default: on)"},
      {"--autopilot-skip-drive-idle-streak", &ide.most_idle_prompts,
       "Send --drive-prompt alone at most this often in a row"},
      {"--autopilot-plugin-wait-seconds", &ide.plugin_wait_seconds,
       "How long the first prompt waits for a plugin (default: 5)"},
  };
}

// Empty for an event that people need not see.
std::string loop_event_in_words(const std::string& type, const Json& payload) {
  const auto listed = [&](const char* key) { return join(strings_at(payload, key), ", "); };
  if (type == "SessionStarted") return fmt::format("AUTO: working in {}; Ctrl-C stops", text_at(payload, "project"));
  if (type == "StepFailed") return fmt::format("ERROR: {}: {}", text_at(payload, "step"), text_at(payload, "error"));
  if (type == "ScanSkipped") return "SCAN: skipped, " + text_at(payload, "reason");
  if (type == "QueueIteration" && !(payload["completed"].empty() && payload["failed"].empty()))
    return "QUEUE: " + text_at(payload, "summary");
  if (type.starts_with("PostRunVerify") && payload["failed_count"] == 0)
    return "VERIFY: passed for " + count_of(payload["ticket_count"], "ticket");
  if (type == "WupHealthChanged" && payload["status"] == "failed") return "WUP: failing: " + listed("failing_services");
  if (type == "DiagnosticsCompleted" && payload["status"] == "failed")
    return "DIAGNOSTICS: failing: " + listed("failed");
  if (type == "DiagnosticsCompleted" && payload["status"] == "ok")
    return payload["passed"].empty() ? "DIAGNOSTICS: none of their tools is installed and switched on"
                                     : "DIAGNOSTICS: passed: " + listed("passed");
  if (type == "AutopilotDecision" && !text_at(payload, "message").empty())
    return fmt::format("IDE: {}: {}", text_at(payload, "decision"), text_at(payload, "message"));
  if (type == "AutonomousStopped")
    return fmt::format("AUTO: stopped after {} ({})", count_of(payload["cycle"], "cycle"), text_at(payload, "reason"));
  if (type != "Sleeping") return "";
  if (payload["queue_status"] == "disabled") return "IDLE: the topology has the queue switched off";
  if (payload["queue_status"] != "idle" && payload["queue_status"] != "waiting_input")
    return "IDLE: the queue cannot go on; waking on any change";
  const std::string waiting = text_at(payload, "waiting_ticket");
  return fmt::format("IDLE: {}; waking on any change",
                     waiting.empty() ? "nothing to do" : waiting + " waits for a person or an agent");
}

void notice_idle_flags(LoopArguments& given, const Caller& caller) {
  for (const auto& [flag, value] : given.idle_values) given.idle_switched[flag] = !value.empty();
  for (const auto& [flag, is_given] : given.idle_switched) {
    if (is_given) caller.sink({events::Notice{flag + " has no effect in korun; see docs/migrating.md"}});
  }
}

Result<int> run_loop_command(LoopArguments& given, const Invocation& invocation) {
  hint_at_wizard(invocation.folder);
  LoopRequest& request = given.request;
  request.run.queue.limit = given.until_idle ? SIZE_MAX : static_cast<std::size_t>(given.max_iterations);
  if (given.until_idle) {
    notice_idle_flags(given, Console(invocation).caller());
    return run_until_idle_and_summarise(invocation, request.run);
  }
  if (const std::string sources = lower(variable("TICKET_SOURCES")); !sources.empty()) request.sources = sources;
  if (!has(Strings{"queue", "scan", "all"}, request.sources))
    return fail(Fault::bad_input, "TICKET_SOURCES must be queue, scan or all");
  request.run.endless = true;
  request.ide.is_asked_for = has(invocation.flags, "--autopilot-ide") || has(invocation.flags, "--autopilot-action");
  const bool as_json = lower(given.events) == "jsonl";
  Console console(invocation, as_json ? stderr : stdout);
  std::string correlation = random_hex(16);
  for (const std::size_t place : {20, 16, 12, 8}) correlation.insert(place, "-");
  std::set<std::string> said;  // since the last progress, as an idle loop would repeat itself all night
  request.report = [&](const std::string& type, const Json& payload) {
    const std::string time = iso_time(now());
    Json event = {{"type", type},
                  {"schema_version", "1.0"},
                  {"ts", time.substr(0, 19) + "Z"},
                  {"correlation_id", correlation},
                  {"payload", payload}};
    if (type == "ScanCompleted")
      event["command"] = request.semcod_artifacts ? "korun scan --apply --semcod-artifacts" : "korun scan --apply";
    if (type == "QueueIteration")
      event["command"] = fmt::format("korun --queue --loop --max-iterations {}", given.max_iterations);
    if (as_json) write_out(dump_json(event) + "\n");
    const std::string words = loop_event_in_words(type, payload);
    if (type == "QueueIteration" && !payload["completed"].empty()) said.clear();
    const bool is_news = !words.empty() && said.insert(words).second;
    console.say(is_news ? fmt::format("[{}] koru ▸ {}\n", time.substr(11, 8), printable(words)) : "");
  };
  notice_idle_flags(given, console.caller());
  const std::string reason = TRY(run_autonomous(console.caller(), request));
  return reason == "strict_diagnostics_failure" ? 2 : 0;
}

CommandSpec loop_action(std::string name, std::string help, const std::function<void(LoopRequest&)>& preset) {
  const auto given = std::make_shared<LoopArguments>();
  preset(given->request);
  std::vector<Option> options = {
      {"--until-idle", &given->until_idle, "Only the gates' findings and the queue, and stop when nothing is left"},
      {"--limit", &given->request.run.scan_limit,
       fmt::format("Let the scan file at most this many tickets (default: {})", default_scan_limit)}};
  append(options, run_options(given->request.run));
  std::vector<Option> of_cycles = cycle_options(*given);
  append(of_cycles, ide_lane_options(given->request.ide));
  append(options, of_cycles);
  for (const auto& flag : idle_valued_flags) options.push_back({flag, &given->idle_values[flag]});
  for (const auto& flag : idle_switches) options.push_back({flag, &given->idle_switched[flag]});
  const auto run = [given,
                    cycle_flags = flags_of({.options = of_cycles})](const Invocation& invocation) -> Result<int> {
    for (const auto& flag : given->until_idle ? cycle_flags : Strings()) {
      if (has(invocation.flags, flag))
        return fail(Fault::bad_input, "{} is for the endless loop; leave out it or --until-idle", flag);
    }
    return run_loop_command(*given, invocation);
  };
  return {std::move(name), std::move(help), options, run};
}

CommandSpec self_heal_action() {
  const auto dry_run = std::make_shared<bool>();
  const auto run = [dry_run](const Invocation& invocation) -> Result<int> {
    const Strings done = TRY(heal_project({invocation.folder, invocation.stop}, *dry_run));
    for (const auto& line : done)
      write_out(fmt::format("{} {}\n", *dry_run ? "would" : paint(Tone::good, "✓"), one_line(line)));
    if (done.empty()) write_out("Nothing needs healing.\n");
    return 0;
  };
  return {"self-heal",
          "Recover what a killed run left, and reopen stale tickets",
          {{"--dry-run", dry_run.get(), "Only say what it would do"}},
          run};
}

}  // namespace

CommandSpec loop_command(const std::string& name) {
  const bool is_auto = name == "auto";
  const auto usual = [&](LoopRequest& request) {
    request.replaces_existing = request.scans_after_idle = request.ide.is_strict = is_auto;
  };
  const auto safe = [](LoopRequest& request) {
    request.max_cycles = 1;
    request.ide.is_off = true;
    request.sources = "queue";
    request.diagnostics = "quick";
    request.diagnostic_tickets = true;
  };
  return {.name = name,
          .help = is_auto ? "Find what is broken, have it fixed, verify it and land it; endless without --until-idle"
                          : "As auto, but it leaves a running loop alone and does not discover work unasked",
          .subcommands = {loop_action("up", "Run the loop (the default)", usual),
                          loop_action("safe-up", "One cycle of the queue, with quick diagnostics", safe),
                          self_heal_action()},
          .default_subcommand = "up"};
}

}  // namespace korun
