#pragma once

#include <functional>

#include "agent/plan.hpp"
#include "util/formats/json.hpp"

// What a reviewing model finds.
namespace korun::agent {

struct Finding {
  enum class Severity { blocker, major, minor };

  std::string path;
  int line = 0;
  Severity severity = Severity::minor;
  std::string code;  // the line itself
  std::string problem;
  std::string fix;

  // The same wherever the line moves to.
  std::string fingerprint() const;
};

std::string_view name_of(Finding::Severity severity);

// How a model is told to write them.
std::string_view finding_format();
// Empty if the reply neither holds a finding nor says that there is none.
std::optional<std::vector<Finding>> read_findings(std::string_view reply);
// Moves it to the nearest line of `file` that holds the code it quotes. False if there is none or, where it quotes
// nothing, if its own line is blank or absent.
bool anchor_finding(Finding& finding, std::string_view file);
// The worst first. Those about one line become one.
std::vector<Finding> merged_findings(std::vector<Finding> findings);

// A step for each file.
Plan plan_for_findings(const std::vector<Finding>& findings);
Json finding_to_json(const Finding& finding);
Json findings_to_sarif(const std::vector<Finding>& findings);

}  // namespace korun::agent
