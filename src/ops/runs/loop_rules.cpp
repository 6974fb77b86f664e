#include "ops/runs/loop_rules.hpp"

#include <algorithm>
#include <cmath>

namespace korun::ops {
namespace {

Duration backed_off_sleep(const LoopRules& rules, int stagnant_cycles) {
  if (stagnant_cycles <= 1) return from_seconds(rules.sleep_seconds);
  // An endless loop that gets nowhere must not spin.
  const double seconds = std::max(rules.sleep_seconds, rules.max_cycles == 0 ? 1.0 : 0.0);
  if (!rules.backs_off) return from_seconds(seconds);
  const double cap = rules.max_sleep_seconds > 0 ? std::max(rules.max_sleep_seconds, seconds) : 86400;
  return from_seconds(std::min(std::ldexp(seconds, std::min(stagnant_cycles - 1, 20)), cap));
}

}  // namespace

std::optional<LoopEnd> why_loop_ends(const LoopRules& rules, const CycleOutcome& outcome, int cycle) {
  if (rules.stops_on_failed_checks && outcome.checks_failed) return LoopEnd::checks_failed;
  if (rules.stops_on_waiting && outcome.waits_for_input) return LoopEnd::waiting_for_input;
  if (cycle == rules.max_cycles) return LoopEnd::max_cycles;
  return std::nullopt;
}

Duration pause_before_next_cycle(const LoopRules& rules, const PauseFacts& facts) {
  Duration pause = facts.has_more ? Duration::zero() : backed_off_sleep(rules, facts.stagnant_cycles);
  if (facts.lanes_resume_in > Duration::zero()) pause = std::min(pause, facts.lanes_resume_in);
  return facts.ide_due_in ? std::clamp(*facts.ide_due_in, Duration::zero(), pause) : pause;
}

Duration file_change_delay(int quick_wakeups) {
  return quick_wakeups > 1 ? quick_wakeup * (1 << std::min(quick_wakeups, 12)) : Duration::zero();
}

Duration lane_backoff(int earlier_outages) {
  return std::chrono::minutes(std::min(10 << std::min(earlier_outages, 4), 120));
}

bool is_scan_needless(const LoopRules& rules, bool files_changed, int clean_scans) {
  return rules.skips_clean_scan && !files_changed && clean_scans >= rules.skip_scan_after;
}

bool is_idle_scan_due(const LoopRules& rules, std::optional<Duration> since_last) {
  return !since_last || to_seconds(*since_last) >= rules.idle_scan_interval;
}

}  // namespace korun::ops
