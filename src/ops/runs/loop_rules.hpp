#pragma once

#include "util/core/time.hpp"

// What the endless loop decides for itself. Nothing here reads a clock or a file.
namespace korun::ops {

struct LoopRules {
  int max_cycles = 0;  // zero for no end
  bool stops_on_waiting = false;
  bool stops_on_failed_checks = false;

  double sleep_seconds = 30;
  double max_sleep_seconds = 900;  // zero for a day
  bool backs_off = true;

  bool scans = true;
  bool skips_clean_scan = false;
  int skip_scan_after = 1;  // clean scans in a row
  bool scans_after_idle = false;
  double idle_scan_interval = 0;  // in seconds
  bool discovers = true;          // when that scan files nothing
};

struct CycleOutcome {
  bool progressed = false;  // the queue closed a ticket
  bool has_more = false;    // it stopped at its limit of tickets
  bool is_idle = false;
  bool waits_for_input = false;

  // An extension's steps set these.
  bool reopened = false;  // a ticket that the queue had closed is open again
  bool checks_failed = false;
  bool discovered_work = false;
};

enum class LoopEnd { stopped, checks_failed, waiting_for_input, max_cycles };

// Empty if the loop goes on after this cycle. The first cycle is number 1.
std::optional<LoopEnd> why_loop_ends(const LoopRules& rules, const CycleOutcome& outcome, int cycle);

struct PauseFacts {
  int stagnant_cycles = 0;  // in a row that closed no ticket
  bool has_more = false;
  Duration lanes_resume_in{};  // not positive unless they are paused
  std::optional<Duration> ide_due_in;
};

// The longest sleep before the next cycle. It doubles while nothing moves, but ends when the lanes or the IDE are due.
Duration pause_before_next_cycle(const LoopRules& rules, const PauseFacts& facts);

// A change that ends a sleep sooner than this was probably made by the cycle itself, as in a log of the loop.
constexpr Duration quick_wakeup{500};

// How long changes to files are ignored, after that many quick wake-ups in a row. Zero for the first.
Duration file_change_delay(int quick_wakeups);

// Back off during an outage, so that it does not use up every ticket's retries.
Duration lane_backoff(int earlier_outages);

bool is_scan_needless(const LoopRules& rules, bool files_changed, int clean_scans);
// `since_last` is empty before the first such scan.
bool is_idle_scan_due(const LoopRules& rules, std::optional<Duration> since_last);

}  // namespace korun::ops
