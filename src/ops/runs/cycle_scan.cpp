#include "config/project_pipeline.hpp"
#include "ops/runs/cycle.hpp"
#include "run/queue/discovery.hpp"

namespace korun::ops {

Result<> Cycle::scan_before_queue() {
  if (!switched_off().scan.empty()) {
    observer().scan_skipped(ScanSkip::switched_off, state_.clean_scans);
  } else if (is_scan_needless(request_.rules, state_.files_changed, state_.clean_scans)) {
    observer().scan_skipped(ScanSkip::nothing_changed, state_.clean_scans);
  } else {
    TRY(scan(false));
  }
  return {};
}

// Stops at the first that finds something: a scan, the extension's steps, a ticket that asks an agent.
Result<> Cycle::discover_work() {
  const auto since_last = state_.since_idle_scan ? std::optional(state_.since_idle_scan->elapsed()) : std::nullopt;
  if (!is_idle_scan_due(request_.rules, since_last)) {
    observer().scan_skipped(ScanSkip::too_soon, state_.clean_scans);
    return {};
  }
  if (!switched_off().scan.empty()) return {};
  state_.since_idle_scan.emplace();
  const std::size_t filed = TRY(scan(true));
  const Json pipeline = TRY(config::read_project_pipeline(project_->folder));
  const bool declined = field(field(field(pipeline, "autonomy_strategy"), "idle_discovery"), "enabled") == false;
  if (filed > 0 || declined || !request_.rules.discovers) return {};
  take_extension_steps(LoopStep::When::on_discovery);
  const std::string& queue = request_.run.queue.queue;
  if (!outcome_.discovered_work)
    TRY(queue::file_discovery_ticket(project_->store, queue.empty() ? "default" : queue, context()));
  return {};
}

Result<std::size_t> Cycle::scan(bool is_after_idle) {
  // The limit is on the backlog: an unattended loop must not bury a project in tickets that nobody works.
  const std::size_t backlog =
      TRY(project_->store.list({.status = tickets::Status::open, .source = std::string(queue::scan_source)})).size();
  const std::size_t limit = request_.run.scan_limit - std::min<std::size_t>(backlog, request_.run.scan_limit);
  queue::Filing gates;
  step("gates", [&] { return scan_gates(limit, gates); });
  const auto suggestions = TRY(signal_suggestions(*project_, request_.signals));
  const queue::Filing signals = TRY(file_signals(*project_, suggestions, limit - gates.filed.size()));
  for (const auto& filed : {gates.filed, signals.filed}) {
    for (const auto& ticket : filed) context().about(ticket.id).emit(events::TicketFiled{ticket.name});
  }
  const ScanCounts counts{.found = gates.fresh.size() + gates.known.size() + suggestions.size(),
                          .filed = gates.filed.size() + signals.filed.size(),
                          .is_after_idle = is_after_idle};
  state_.clean_scans = counts.found == 0 ? state_.clean_scans + 1 : 0;
  observer().scanned(counts);
  return counts.filed;
}

// The gates run only if a file has changed, as they would say the same again, and not on an IDE's half-done work.
Result<> Cycle::scan_gates(std::size_t limit, queue::Filing& filing) {
  if (!state_.files_changed || is_ide_at_work() || !workspace::find_repository(project_->folder)) return {};
  state_.files_changed = false;
  filing = TRY(file_failures(*TRY(runner_->run_env()), limit, context()));
  state_.files_changed = filing.remaining() > 0 && !filing.filed.empty();
  return {};
}

}  // namespace korun::ops
