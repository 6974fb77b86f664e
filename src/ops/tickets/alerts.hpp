#pragma once

#include "project/project.hpp"

// Alerts become tickets. Whatever they say is data: it reaches a ticket's name and description, and nothing else.
namespace korun::ops {

struct Alert {
  std::string source;  // one of korun's own words, as it becomes a label
  std::string key;     // the same for each repeat
  std::string since;   // when it began to fire, if that is known
  bool resolved = false;
  std::string name;
  std::string severity;
  std::string component;
  std::string summary;
  std::string detail;
};

Result<std::vector<Alert>> read_alertmanager_payload(const Json& payload);
// One alert for the probe, which is resolved if nothing failed.
Alert read_probe_payload(const Json& payload);

struct AlertRules {
  std::size_t tickets_per_hour = 20;
  std::string sprint = "current";
};

struct AlertOutcome {
  // created, duplicate, rate_limited, severity_below_threshold; or if it is resolved: closed, noted, no_ticket
  std::string outcome;
  std::string ticket;
};

// An outcome for each. The rate is counted from the stored tickets, so it holds across restarts and processes.
Result<std::vector<AlertOutcome>> take_alerts(const project::Caller& caller, const std::vector<Alert>& alerts,
                                              const AlertRules& rules);
// How many more tickets alerts may make now.
Result<std::size_t> alert_allowance(const project::Caller& caller, const AlertRules& rules);

}  // namespace korun::ops
