#pragma once

#include "compat/koru/loop_report.hpp"
#include "compat/koru/pipelines.hpp"

namespace korun::compat {

struct DiagnosticsOptions {
  std::string profile = "off";  // quick, full or deep
  bool files_tickets = false;
  std::string ticket_queue = "default";
  std::string ticket_priority = "high";
};

// Runs the checks of idle_checks.yaml while the loop has nothing else to do.
class IdleDiagnostics {
 public:
  // A check that writes a file wakes the loop, so they run at most once in `interval_seconds`. The references must
  // outlive it.
  IdleDiagnostics(const DiagnosticsOptions& options, double interval_seconds, LoopPipelines& pipelines,
                  LoopReport& report)
      : options_(options), interval_seconds_(interval_seconds), pipelines_(pipelines), report_(report) {}

  Result<> check(const ops::CycleContext& cycle);

 private:
  const DiagnosticsOptions& options_;
  double interval_seconds_;
  LoopPipelines& pipelines_;
  LoopReport& report_;
  std::optional<Stopwatch> since_last_;
};

}  // namespace korun::compat
