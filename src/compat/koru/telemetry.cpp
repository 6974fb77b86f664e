#include "compat/koru/telemetry.hpp"

#include "ops/runs/brief.hpp"

namespace korun::compat {

Json cycle_telemetry(const CycleStatus& cycle, const ops::IdeDecision& ide) {
  Json telemetry = {{"scan_after_idle_run", cycle.filed_by_idle_scan.has_value()},
                    {"scan_after_idle_applied", cycle.filed_by_idle_scan.value_or(0)},
                    {"scan_after_idle_skipped_rate_limit", cycle.idle_scan_was_too_soon}};
  telemetry.update(ide.telemetry);
  return telemetry;
}

Json cumulative_telemetry(const LoopStatus& status) {
  return {{"scan_after_idle_runs", status.idle_scans}, {"scan_after_idle_tickets_applied", status.filed_by_idle_scans}};
}

Result<> save_telemetry(const ops::CycleContext& cycle, const LoopStatus& status) {
  const Json telemetry = {{"cycle", status.cycle.number},
                          {"updated_at", iso_time(now())},
                          {"queue_status", status.cycle.queue},
                          {"waiting_ticket", status.cycle.waiting_ticket},
                          {"last_cycle", cycle_telemetry(status.cycle, cycle.ide)},
                          {"cumulative", cumulative_telemetry(status)}};
  return cycle.project.write_own_file(ops::telemetry_file, dump_json(telemetry, 2) + "\n", Durability::cached);
}

}  // namespace korun::compat
