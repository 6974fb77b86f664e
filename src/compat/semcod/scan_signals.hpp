#pragma once

#include "run/scan/signals.hpp"

// What a scan learns from the semcod tools. Titles and signals are koru's, as they tell which problems have a ticket
// already.
namespace korun::compat {

struct SemcodScan {
  bool artifacts = false;
  bool gates = false;
};

// Those asked for, and always the one for missing tools.
std::vector<scan::SignalSource> semcod_signal_sources(const SemcodScan& wanted);

// Tools that pyproject.toml names and that are not installed, and gates that are installed and not set up.
std::vector<scan::Suggestion> missing_tool_signals(const scan::ScanInput& input);
// From the reports that the tools have left in the project.
std::vector<scan::Suggestion> artifact_signals(const scan::ScanInput& input);
// Runs the gates of the tools that are installed, set up and switched on, in the project and with no sandbox.
Result<std::vector<scan::Suggestion>> semcod_gate_signals(const scan::ScanInput& input);

}  // namespace korun::compat
