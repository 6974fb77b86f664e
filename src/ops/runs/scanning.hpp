#pragma once

#include "run/queue/filing.hpp"
#include "run/queue/session.hpp"
#include "run/scan/signals.hpp"

namespace korun::ops {

constexpr int default_scan_limit = 25;

// Which signals to look for, beyond markers and hygiene.
struct SignalRequest {
  std::vector<scan::SignalSource> sources;
  std::vector<Path> reports;  // SARIF or JUnit
};

// What can be found without the project's gates, the most urgent first. It needs neither git nor --init.
Result<std::vector<scan::Suggestion>> signal_suggestions(project::Project& project, const SignalRequest& request);
// In the result, `filed` are those applied and `known` those skipped.
Result<queue::Filing> file_signals(const project::Project& project, const std::vector<scan::Suggestion>& suggestions,
                                   std::size_t limit = default_scan_limit);

struct ScanRequest {
  bool apply = false;
  bool runs_gates = true;
  std::optional<SignalRequest> signals;
  Strings paths;  // if any, only what names one of them
  int limit = default_scan_limit;
  std::string source{queue::scan_source};
};

Result<queue::Filing> scan_project(const project::Caller& caller, const ScanRequest& request);

// Runs the gates on the session's opening snapshot, and announces their reports.
Result<> announce_gates(const queue::Session& session, const Context& context);

// Files what the gates find red in the checkout as it is now, and closes the tickets that are fixed.
Result<queue::Filing> file_failures(const land::RunEnv& run_env, std::size_t limit, const Context& context);

}  // namespace korun::ops
