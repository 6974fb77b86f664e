#pragma once

#include "compat/koru/loop_status.hpp"
#include "ops/runs/loop_extension.hpp"

// koru's counters of a loop, for its CycleCompleted event and for the file that the brief quotes.
namespace korun::compat {

Json cycle_telemetry(const CycleStatus& cycle, const ops::IdeDecision& ide);
Json cumulative_telemetry(const LoopStatus& status);

Result<> save_telemetry(const ops::CycleContext& cycle, const LoopStatus& status);

}  // namespace korun::compat
