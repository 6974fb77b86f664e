#include "compat/koru/koru_loop.hpp"
#include "faces/cli/commands/commands.hpp"
#include "faces/cli/console.hpp"
#include "faces/cli/parser.hpp"
#include "faces/cli/run_options.hpp"
#include "faces/cli/terminal.hpp"
#include "ops/runs/self_heal.hpp"
#include "util/os/switch_variable.hpp"

namespace korun::cli {
namespace {

// koru's flags for what korun does not do. They are taken, so that its scripts start, and each is named in a notice.
const Strings ignored_valued_flags = {"--autopilot-skip-statuses", "--diagnostic-state-dir", "--operator-ticket-queue",
                                      "--operator-ticket-priority"};
const Strings ignored_switches = {"--onboarding", "--operator-pipeline", "--operator-tickets"};

struct LoopArguments {
  compat::KoruLoopRequest request;
  bool until_idle = false;
  int max_iterations = 50;
  std::string events = variable("KORU_STDIO_FORMAT");
  bool asks_for_default = false;
  std::map<std::string, std::string> ignored_values;
  std::map<std::string, bool> ignored_switched;
};

std::vector<Option> cycle_options(LoopArguments& given) {
  compat::KoruLoopRequest& request = given.request;
  ops::LoopRules& rules = request.loop.rules;
  return {
      {"--max-cycles", &rules.max_cycles, "Stop after this many cycles (default: never)"},
      {"--max-iterations", &given.max_iterations, "Work at most this many tickets in a cycle (default: 50)"},
      {"--ticket-sources",
       &request.sources,
       "queue: no scan; scan: one queue; all (default): scan, and every queue",
       {"queue", "scan", "all"}},
      {"--sleep-seconds", &rules.sleep_seconds, "The pause between cycles; any change ends it at once (default: 30)"},
      {"--backoff-on-stagnation,!--no-backoff-on-stagnation", &rules.backs_off,
       "Double the pause while nothing moves (default: on)"},
      {"--max-sleep-seconds", &rules.max_sleep_seconds, "The longest such pause (default: 900)"},
      {"--stop-on-waiting-input,!--keep-waiting-input", &rules.stops_on_waiting,
       "Stop when a ticket waits for a person"},
      {"--emit-events",
       &given.events,
       "jsonl: one JSON event to a line on stdout, and the rest on stderr",
       {"human", "jsonl"}},
      {"--replace-existing", &request.loop.replaces_existing,
       "Stop a loop that is running in this project (on for `auto`)"},
      {"--allow-duplicate", &request.loop.allows_duplicate, "Run beside it"},
      {"--force-init", &request.loop.force_init, "First add what `--init` would, and is missing"},
      {"--agent-lane", &request.agent_lane, "Give shell tickets this lane's KORU_ variables (default: auto; or none)"},
      {"--topology-integration,!--no-topology-integration", &request.obeys_topology,
       "Obey the topology's pipelines (default: on)"},
      {"--semcod-artifacts,!--no-semcod-artifacts", &request.semcod_artifacts,
       "Scan the semcod tools' reports too (default: on)"},
      {"--scan-skip-if-clean", &rules.skips_clean_scan, "Skip the scan after clean ones, while no file changes"},
      {"--scan-skip-after", &rules.skip_scan_after, "After this many (default: 1)"},
      {"--scan-after-idle-queue,!--no-scan-after-idle-queue", &rules.scans_after_idle,
       "When the queue is idle, scan again and then discover more work (on for `auto`)"},
      {"--scan-after-idle-min-interval", &rules.idle_scan_interval, "At most once in this many seconds"},
      {"--idle-diagnostics",
       &request.diagnostics.profile,
       "Run the semcod tools' checks when idle (default: off)",
       {"off", "quick", "full", "deep"}},
      {"--strict-diagnostics", &rules.stops_on_failed_checks, "Stop with exit code 2 if one fails"},
      {"--diagnostic-tickets", &request.diagnostics.files_tickets, "Keep a ticket for each that fails"},
      {"--diagnostic-ticket-queue", &request.diagnostics.ticket_queue, "In this queue"},
      {"--diagnostic-ticket-priority",
       &request.diagnostics.ticket_priority,
       "At this priority (default: high)",
       {"critical", "high", "normal", "medium", "low"}},
      {"--wup-watch,!--no-wup-watch", &request.wup.watches,
       "Run `wup watch` and read its health file, if there is a wup.yaml (default: on)"},
      {"--wup-diagnostic-tickets,!--no-wup-diagnostic-tickets", &request.wup.files_tickets,
       "Keep a ticket for each failing service (default: on)"},
      {"--wup-ticket-queue", &request.wup.ticket_queue, "In this queue"},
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
      {"--no-serve,--no-onboarding,--no-operator-pipeline,--no-operator-tickets", &given.asks_for_default},
  };
}

std::vector<Option> ide_lane_options(ops::IdeLaneOptions& ide) {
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

void notice_ignored_flags(LoopArguments& given, const project::Caller& caller) {
  for (const auto& [flag, value] : given.ignored_values) given.ignored_switched[flag] = !value.empty();
  for (const auto& [flag, is_given] : given.ignored_switched) {
    if (is_given) caller.sink({events::Notice{flag + " has no effect in korun; see docs/migrating.md"}});
  }
}

Result<int> run_loop_command(LoopArguments& given, const Invocation& invocation) {
  hint_at_wizard(invocation.folder);
  compat::KoruLoopRequest& request = given.request;
  request.loop.run.queue.limit = given.until_idle ? SIZE_MAX : static_cast<std::size_t>(given.max_iterations);
  if (given.until_idle) {
    notice_ignored_flags(given, Console(invocation).caller());
    return run_until_idle_and_summarise(invocation, request.loop.run);
  }
  if (const std::string sources = lower(variable("TICKET_SOURCES")); !sources.empty()) request.sources = sources;
  if (!has(Strings{"queue", "scan", "all"}, request.sources))
    return fail(Fault::bad_input, "TICKET_SOURCES must be queue, scan or all");
  request.loop.ide.is_asked_for =
      has(invocation.flags, "--autopilot-ide") || has(invocation.flags, "--autopilot-action");
  const bool as_json = lower(given.events) == "jsonl";
  Console console(invocation, as_json ? stderr : stdout);
  const auto show = [&](const compat::StdioEvent& event) {
    if (as_json) write_out(dump_json(event.json) + "\n");
    console.say(event.line);
  };
  notice_ignored_flags(given, console.caller());
  return TRY(compat::run_koru_loop(console.caller(), request, show)) == ops::LoopEnd::checks_failed ? 2 : 0;
}

CommandSpec loop_action(std::string name, std::string help,
                        const std::function<void(compat::KoruLoopRequest&)>& preset) {
  const auto given = std::make_shared<LoopArguments>();
  preset(given->request);
  std::vector<Option> options = {
      {"--until-idle", &given->until_idle, "Only the gates' findings and the queue, and stop when nothing is left"},
      {"--limit", &given->request.loop.run.scan_limit,
       fmt::format("Let the scan file at most this many tickets (default: {})", ops::default_scan_limit)}};
  append(options, run_options(given->request.loop.run));
  std::vector<Option> of_cycles = cycle_options(*given);
  append(of_cycles, ide_lane_options(given->request.loop.ide));
  append(options, of_cycles);
  for (const auto& flag : ignored_valued_flags) options.push_back({flag, &given->ignored_values[flag]});
  for (const auto& flag : ignored_switches) options.push_back({flag, &given->ignored_switched[flag]});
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
    const Strings done = TRY(ops::heal_project({invocation.folder, invocation.stop}, *dry_run));
    for (const auto& line : done)
      write_out(fmt::format("{} {}\n", *dry_run ? "would" : paint(Tone::good, "✓"), journal::one_line(line)));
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
  const auto usual = [&](compat::KoruLoopRequest& request) {
    request.loop.replaces_existing = request.loop.rules.scans_after_idle = request.loop.ide.is_strict = is_auto;
  };
  const auto safe = [](compat::KoruLoopRequest& request) {
    request.loop.rules.max_cycles = 1;
    request.loop.ide.is_off = true;
    request.sources = "queue";
    request.diagnostics.profile = "quick";
    request.diagnostics.files_tickets = true;
  };
  return {.name = name,
          .help = is_auto ? "Find what is broken, have it fixed, verify it and land it; endless without --until-idle"
                          : "As auto, but it leaves a running loop alone and does not discover work unasked",
          .subcommands = {loop_action("up", "Run the loop (the default)", usual),
                          loop_action("safe-up", "One cycle of the queue, with quick diagnostics", safe),
                          self_heal_action()},
          .default_subcommand = "up"};
}

}  // namespace korun::cli
