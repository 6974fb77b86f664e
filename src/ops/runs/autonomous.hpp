#pragma once

#include "ops/ide/ide_options.hpp"
#include "ops/runs/work.hpp"

namespace korun {

// The options of `wup watch`, under its names.
struct WupOptions {
  std::string mode = "testql";
  std::string deps = "deps.json";
  std::string scenarios_dir = "testql-scenarios";
  std::string testql_bin = "testql";
  std::string track_dir = ".wup/tracks";
  std::string config;
  int debounce = 2;
  int cooldown = 300;
  int quick_limit = 3;
  double cpu_throttle = 0.8;
};

struct LoopRequest {
  RunRequest run{.queue = {.jobs = 0, .limit = 50}, .unattended = true};
  std::string sources = "all";  // queue; scan, which adds the scan; or all, which also takes every queue
  std::string agent_lane = "auto";
  bool force_init = false;
  bool replaces_existing = false;
  bool allows_duplicate = false;
  bool obeys_topology = true;

  int max_cycles = 0;  // zero for no end
  double sleep_seconds = 30;
  double max_sleep_seconds = 900;  // zero for no cap
  bool backs_off = true;
  bool stops_on_waiting = false;

  bool semcod_artifacts = true;
  bool skips_clean_scan = false;
  int skip_scan_after = 1;
  bool scans_after_idle = false;
  double idle_scan_interval = 0;

  std::string diagnostics = "off";
  bool strict_diagnostics = false;
  bool diagnostic_tickets = false;
  std::string diagnostic_queue = "default";
  std::string diagnostic_priority = "high";

  bool watches_wup = true;  // where it is installed and configured
  bool wup_tickets = true;
  std::string wup_queue = "default";
  WupOptions wup;

  IdeLaneOptions ide;

  // Takes each event of schemas/koru-stdio-event.schema.json.
  std::function<void(const std::string& type, const Json& payload)> report;
};

// Sets the project up if need be, and runs cycles until it is told to stop. Gives koru's word for the reason. A step
// that fails is reported, and ends nothing.
Result<std::string> run_autonomous(const Caller& caller, const LoopRequest& request);

// Whether some process runs the endless loop there.
bool is_loop_running(const Path& project);

// Finishes or takes back what a killed run left, and reopens stale tickets. Gives a line for each thing that it did or,
// in a dry run, would do.
Result<Strings> heal_project(const Caller& caller, bool dry_run);

}  // namespace korun
