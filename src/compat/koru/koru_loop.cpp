#include "compat/koru/koru_loop.hpp"

#include "compat/koru/post_run_verify.hpp"
#include "compat/koru/telemetry.hpp"
#include "compat/semcod/code2llm_discovery.hpp"
#include "compat/semcod/scan_signals.hpp"
#include "compat/semcod/wup_health.hpp"
#include "run/lanes/ai_tools.hpp"

namespace korun::compat {
namespace {

// Each step shares the ownership of what it keeps from cycle to cycle.
Result<ops::LoopExtension> koru_extension(const project::Project& project, const KoruLoopRequest& request,
                                          LoopPipelines& pipelines, const StdioSink& sink) {
  Environment environment = TRY(lanes::lane_variables(request.agent_lane, project.folder));
  const bool starts_wup =
      request.wup.watches && (!request.obeys_topology || TRY(config::load_topology(project.folder)).allows_gate("wup"));
  const auto report = std::make_shared<LoopReport>(project, request.loop, request.semcod_artifacts, sink);
  const auto verify = std::make_shared<PostRunVerify>(*report);
  const auto wup = std::make_shared<WupHealth>(
      request.wup, starts_wup ? std::make_unique<WupWatcher>(project, request.wup) : nullptr, pipelines, *report);
  const auto diagnostics =
      std::make_shared<IdleDiagnostics>(request.diagnostics, request.loop.rules.sleep_seconds, pipelines, *report);
  report->session_started(request.sources);
  using enum ops::LoopStep::When;
  return ops::LoopExtension{
      .observer = report,
      .steps = {{before_scan, "verify", std::bind_front(&PostRunVerify::check_closed_by_others, verify)},
                {after_queue, "verify", std::bind_front(&PostRunVerify::check_closed_by_queue, verify)},
                {on_discovery, "code2llm",
                 [report](const ops::CycleContext& cycle) { return discover_with_code2llm(cycle, *report); }},
                {before_ide, "wup", std::bind_front(&WupHealth::check, wup)},
                {before_ide, "diagnostics", std::bind_front(&IdleDiagnostics::check, diagnostics)},
                {last, "telemetry",
                 [report](const ops::CycleContext& cycle) { return save_telemetry(cycle, report->status()); }}},
      .environment = std::move(environment),
      .watched_files = {std::string(config::topology_file), std::string(wup_health_file)},
      .ignored_files = {"/.wup"}};
}

}  // namespace

Result<ops::LoopEnd> run_koru_loop(const project::Caller& caller, KoruLoopRequest request, const StdioSink& sink) {
  LoopPipelines pipelines(request.obeys_topology);
  ops::LoopRequest& loop = request.loop;
  loop.run.read_switches = std::bind_front(&LoopPipelines::read_switches, &pipelines);
  if (request.sources != "all" && loop.run.queue.queue.empty()) loop.run.queue.queue = "default";
  loop.rules.scans = request.sources != "queue";
  loop.rules.discovers = request.semcod_artifacts;
  loop.signals.sources = semcod_signal_sources({.artifacts = request.semcod_artifacts});
  return ops::run_autonomous(
      caller, loop, [&](const project::Project& project) { return koru_extension(project, request, pipelines, sink); });
}

}  // namespace korun::compat
