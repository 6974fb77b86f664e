#pragma once

#include "ops/runs/loop_extension.hpp"

namespace korun::ops {

struct LoopRequest {
  RunRequest run{.queue = {.jobs = 0, .limit = 50}, .unattended = true};
  LoopRules rules;
  SignalRequest signals;
  IdeLaneOptions ide;
  bool force_init = false;
  bool replaces_existing = false;
  bool allows_duplicate = false;
};

// Sets the project up if need be, and runs cycles until it is told to stop. A step that fails is reported, and ends
// nothing.
Result<LoopEnd> run_autonomous(const project::Caller& caller, LoopRequest request,
                               const MakeLoopExtension& make_extension);

}  // namespace korun::ops
