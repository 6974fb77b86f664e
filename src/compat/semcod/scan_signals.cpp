#include "compat/semcod/scan_signals.hpp"

namespace korun::compat {

std::vector<scan::SignalSource> semcod_signal_sources(const SemcodScan& wanted) {
  std::vector<scan::SignalSource> sources = {{.find = missing_tool_signals}};
  if (wanted.artifacts) sources.push_back({.find = artifact_signals});
  if (wanted.gates) sources.push_back({.find = semcod_gate_signals, .runs_commands = true});
  return sources;
}

}  // namespace korun::compat
