#pragma once

#include "domain/report.hpp"
#include "project/checks.hpp"
#include "project/layers.hpp"
#include "workspace/sandbox/slot.hpp"

namespace korun::verify {

struct GateRun {
  const lang::Gate& gate;
  Strings units;  // to run only these; empty for all
  const workspace::ProjectFiles& files;
  const project::CommandEnv& command_env;
  const Secrets& secrets;
};

// `slot` must hold `run.files`. Messages come back printable, bounded, and free of secrets.
Result<Report> run_gate(const workspace::Slot& slot, const GateRun& run, const Scope& scope);

// A script that runs in the gate's folder with `arguments` as "$@", each marked as a path so that none can pass for an
// option.
Strings script_with_paths(const lang::Gate& gate, const std::string& script, const Strings& arguments);
// A path or a unit, from the gate's folder.
std::string seen_from_gate(const lang::Gate& gate, const std::string& path);

}  // namespace korun::verify
