#pragma once

#include "gates/gate.hpp"
#include "gates/report.hpp"
#include "workspace/slot.hpp"

namespace korun {

// What a slot's commands need to find the project's tools and dependencies.
struct Surroundings {
  Environment environment;
  std::vector<Mount> mounts;
};

struct GateRun {
  const Gate& gate;
  Strings units;  // to run only these; empty for all
  const ProjectFiles& files;
  const Surroundings& surroundings;
  const Secrets& secrets;
};

// `slot` must hold `run.files`. Messages come back printable, bounded, and free of secrets.
Result<Report> run_gate(const Slot& slot, const GateRun& run, const Scope& scope);

// A script with `arguments` as "$@", each marked as a path so that none can pass for an option.
Strings script_with_paths(const std::string& script, const Strings& arguments);

}  // namespace korun
