#pragma once

#include "run/scan/scan_input.hpp"
#include "run/scan/suggestions.hpp"

// What a scan finds without running a gate. None of it has a target. Titles and signals are koru's, as they tell
// which problems have a ticket already.
namespace korun::scan {

// Files full of TODO markers, and logs that git does not ignore.
std::vector<Suggestion> hygiene_signals(const ScanInput& input);

// From a SARIF or JUnit file: one for each file with findings, or for each failing test.
Result<std::vector<Suggestion>> report_signals(const ScanInput& input, const Path& report);

// A further place to look, which the caller of a scan supplies.
struct SignalSource {
  std::function<Result<std::vector<Suggestion>>(const ScanInput&)> find;
  bool runs_commands = false;  // outside the sandbox, so the project must be trusted
};

}  // namespace korun::scan
