#pragma once

#include "compat/koru/loop_report.hpp"
#include "compat/semcod/idle_diagnostics.hpp"
#include "compat/semcod/wup_watcher.hpp"

namespace korun::compat {

struct KoruLoopRequest {
  ops::LoopRequest loop;
  std::string sources = "all";  // queue; scan, which adds the scan; or all, which also takes every queue
  std::string agent_lane = "auto";
  bool obeys_topology = true;
  bool semcod_artifacts = true;
  DiagnosticsOptions diagnostics;
  WupOptions wup;
};

// The endless loop with all that koru's has besides: its events, telemetry and pipelines, post_run_verify, and the
// semcod tools.
Result<ops::LoopEnd> run_koru_loop(const project::Caller& caller, KoruLoopRequest request, const StdioSink& sink);

}  // namespace korun::compat
