#pragma once

#include "run/scan/suggestions.hpp"
#include "run/scan/survey.hpp"

// What a scan finds without running a gate. None of it has a target. Titles and signals are koru's, as they tell
// which problems have a ticket already.
namespace korun {

// Files full of TODO markers, semcod tools that are missing or not set up, and logs that git does not ignore.
std::vector<Suggestion> hygiene_signals(const Survey& survey);

// From the reports that semcod tools have left in the project.
std::vector<Suggestion> artifact_signals(const Survey& survey);

// From a SARIF or JUnit file: one for each file with findings, or for each failing test.
Result<std::vector<Suggestion>> report_signals(const Survey& survey, const Path& report);

// Runs the gates of the semcod tools that are installed, set up and switched on, in the project and with no sandbox.
Result<std::vector<Suggestion>> semcod_gate_signals(const Survey& survey);

}  // namespace korun
