#include "compat/koru/loop_report.hpp"

#include "compat/koru/queue_status.hpp"
#include "compat/koru/telemetry.hpp"
#include "workspace/git.hpp"

namespace korun::compat {
namespace {

Json null_if_empty(const std::string& text) { return text.empty() ? Json() : Json(text); }

std::string_view stop_reason_of(ops::LoopEnd end) {
  switch (end) {
    case ops::LoopEnd::stopped:
      return "signal";
    case ops::LoopEnd::checks_failed:
      return "strict_diagnostics_failure";
    case ops::LoopEnd::waiting_for_input:
      return "waiting_input";
    case ops::LoopEnd::max_cycles:
      return "max_cycles";
  }
  std::unreachable();
}

}  // namespace

LoopReport::LoopReport(const project::Project& project, const ops::LoopRequest& request, bool semcod_artifacts,
                       StdioSink sink)
    : folder_(project.folder),
      secrets_(project.secrets()),
      request_(request),
      semcod_artifacts_(semcod_artifacts),
      sink_(std::move(sink)),
      formatter_(
          {{"ScanCompleted", semcod_artifacts ? "korun scan --apply --semcod-artifacts" : "korun scan --apply"},
           {"QueueIteration", fmt::format("korun --queue --loop --max-iterations {}", request.run.queue.limit)}}) {}

void LoopReport::send(const std::string& type, const Json& payload) {
  Json numbered = {{"cycle", status_.cycle.number}};
  numbered.update(payload);
  secrets_.mask_strings_in(numbered);
  send_as_it_is(type, numbered);
}

void LoopReport::session_started(const std::string& ticket_sources) {
  send_as_it_is("SessionStarted", {{"project", folder_.string()},
                                   {"ticket_sources", ticket_sources},
                                   {"max_cycles", request_.rules.max_cycles},
                                   {"max_iterations", request_.run.queue.limit},
                                   {"sleep_seconds", request_.rules.sleep_seconds}});
}

void LoopReport::cycle_started(int number) {
  status_.cycle = {.number = number};
  send_as_it_is("CycleStarted", {{"cycle", number}, {"project", folder_.string()}});
}

void LoopReport::step_failed(std::string_view step, const Error& error) {
  send("StepFailed", {{"step", step}, {"error", error.message}});
}

void LoopReport::stale_released(std::size_t count, Duration stale_after) {
  send("QueueStaleReleased", {{"count", count}, {"stale_minutes", to_seconds(stale_after) / 60}});
}

void LoopReport::scan_skipped(ops::ScanSkip why, int clean_scans) {
  switch (why) {
    case ops::ScanSkip::switched_off:
      send("ScanSkipped", {{"reason", "topology:scan:on-change_disabled"}});
      break;
    case ops::ScanSkip::nothing_changed:
      send("ScanSkipped", {{"reason", "clean_git_head_unchanged"},
                           {"clean_streak", clean_scans},
                           {"head", workspace::ask_git(folder_, {{"rev-parse", "HEAD"}}, {}).value_or("")}});
      break;
    case ops::ScanSkip::too_soon:
      status_.cycle.idle_scan_was_too_soon = true;
      send("ScanSkipped",
           {{"reason", "after_idle_rate_limit"}, {"min_interval_seconds", request_.rules.idle_scan_interval}});
      break;
  }
}

void LoopReport::scanned(const ops::ScanCounts& counts) {
  Json payload = Json::object();
  if (counts.is_after_idle) {
    payload["phase"] = "after_idle_queue";
    status_.cycle.filed_by_idle_scan = counts.filed;
    ++status_.idle_scans;
    status_.filed_by_idle_scans += counts.filed;
  }
  payload.update({{"suggestions_count", counts.found},
                  {"applied_count", counts.filed},
                  {"skipped_count", counts.found - counts.filed},
                  {"semcod_artifacts", semcod_artifacts_}});
  send("ScanCompleted", payload);
}

void LoopReport::queue_worked(const ops::QueueRound& round, const Context& context) {
  const QueueTally tally = tally_of(round.result);
  CycleStatus& cycle = status_.cycle;
  cycle.queue = round.is_switched_off ? "disabled" : round.result.error ? "planfile_error" : tally.last_status;
  cycle.waiting_ticket = tally.waiting.empty() ? "" : tally.waiting.front();
  const queue::QueueOptions& options = request_.run.queue;
  Json payload = tally.to_json();
  payload.update({{"queue_name", options.queue.empty() ? "__all__" : options.queue},
                  {"actor", options.actor},
                  {"last_status", cycle.queue},
                  {"last_message", tally.last.reason},
                  {"last_ticket_id", null_if_empty(tally.last.id)},
                  {"summary", tally.summary()}});
  send("QueueIteration", payload);
  if (round.worked > 0)
    context.emit(events::CycleSummary{.status = cycle.queue, .completed = tally.completed, .failed = tally.failed});
}

void LoopReport::cycle_ended(const ops::IdeDecision* ide) {
  const CycleStatus& cycle = status_.cycle;
  const ops::IdeDecision decision = ide == nullptr ? ops::IdeDecision() : *ide;
  Json payload = {{"decision", decision.decision},
                  {"queue_status", cycle.queue},
                  {"ide", null_if_empty(decision.ide)},
                  {"backend", null_if_empty(decision.backend)},
                  {"drive_kind", null_if_empty(decision.kind)}};
  if (ide != nullptr) payload.update({{"ticket", decision.ticket}, {"message", decision.message}});
  send("AutopilotDecision", payload);
  send("CycleCompleted",
       {{"queue_status", cycle.queue},
        {"diagnostics_status", cycle.diagnostics},
        {"wup_status", cycle.wup},
        {"autopilot_status", decision.decision},
        {"telemetry", {{"cycle", cycle_telemetry(cycle, decision)}, {"cumulative", cumulative_telemetry(status_)}}}});
}

void LoopReport::sleeping(Duration longest) {
  const CycleStatus& cycle = status_.cycle;
  send_as_it_is("Sleeping", {{"cycle", cycle.number},
                             {"seconds", to_seconds(longest)},
                             {"queue_status", cycle.queue},
                             {"waiting_ticket", cycle.waiting_ticket}});
}

void LoopReport::loop_ended(ops::LoopEnd why) {
  Json payload = {{"reason", stop_reason_of(why)}, {"cycle", status_.cycle.number}};
  if (why == ops::LoopEnd::max_cycles) payload["max_cycles"] = request_.rules.max_cycles;
  send_as_it_is("AutonomousStopped", payload);
}

}  // namespace korun::compat
