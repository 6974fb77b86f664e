#include "ops/runs/loop_rules.hpp"

#include <gtest/gtest.h>

namespace korun {
namespace {

using namespace std::chrono_literals;

TEST(LoopRules, ThePauseDoublesUpToItsCapAndYieldsToWhatIsDue) {
  struct Row {
    const char* story;
    ops::LoopRules rules;
    ops::PauseFacts facts;
    Duration pause;
  };
  for (const Row& row : std::initializer_list<Row>{
           {"after progress", {}, {.stagnant_cycles = 0}, 30s},
           {"the first idle cycle", {}, {.stagnant_cycles = 1}, 30s},
           {"the second", {}, {.stagnant_cycles = 2}, 60s},
           {"the fifth", {}, {.stagnant_cycles = 5}, 480s},
           {"the cap", {}, {.stagnant_cycles = 6}, 900s},
           {"idle for years", {}, {.stagnant_cycles = 1'000'000}, 900s},
           {"no cap means a day", {.max_sleep_seconds = 0}, {.stagnant_cycles = 99}, 24h},
           {"a cap below the pause", {.max_sleep_seconds = 5}, {.stagnant_cycles = 3}, 30s},
           {"no back-off", {.backs_off = false}, {.stagnant_cycles = 9}, 30s},
           {"no pause, with progress", {.sleep_seconds = 0}, {.stagnant_cycles = 1}, 0s},
           {"no pause, endless and idle", {.sleep_seconds = 0}, {.stagnant_cycles = 2}, 2s},
           {"the same without back-off", {.sleep_seconds = 0, .backs_off = false}, {.stagnant_cycles = 9}, 1s},
           {"no pause, with an end", {.max_cycles = 9, .sleep_seconds = 0}, {.stagnant_cycles = 5}, 0s},
           {"tickets are left", {}, {.stagnant_cycles = 4, .has_more = true}, 0s},
           {"lanes resume sooner", {}, {.lanes_resume_in = 7s}, 7s},
           {"lanes resume later", {}, {.lanes_resume_in = 10min}, 30s},
           {"lanes have resumed", {}, {.lanes_resume_in = -7s}, 30s},
           {"the IDE is due first", {}, {.lanes_resume_in = 7s, .ide_due_in = 3s}, 3s},
           {"the IDE is due later", {}, {.ide_due_in = 5min}, 30s},
           {"the IDE is overdue", {}, {.ide_due_in = -3s}, 0s},
       }) {
    EXPECT_EQ(ops::pause_before_next_cycle(row.rules, row.facts).count(), row.pause.count()) << row.story;
  }
}

TEST(LoopRules, ItEndsOnlyForWhatWasAskedFor) {
  struct Row {
    const char* story;
    ops::LoopRules rules;
    ops::CycleOutcome outcome;
    int cycle;
    std::optional<ops::LoopEnd> end;
  };
  const ops::CycleOutcome stuck{.waits_for_input = true, .checks_failed = true};
  const ops::LoopRules strict{.max_cycles = 3, .stops_on_waiting = true, .stops_on_failed_checks = true};
  for (const Row& row : std::initializer_list<Row>{
           {"by default, never", {}, stuck, 1000, std::nullopt},
           {"nothing is wrong", strict, {}, 2, std::nullopt},
           {"the last cycle", strict, {.has_more = true}, 3, ops::LoopEnd::max_cycles},
           {"waiting comes before the count", strict, {.waits_for_input = true}, 3, ops::LoopEnd::waiting_for_input},
           {"failed checks come first", strict, stuck, 3, ops::LoopEnd::checks_failed},
           {"only waiting was asked for", {.stops_on_waiting = true}, stuck, 1, ops::LoopEnd::waiting_for_input},
       }) {
    EXPECT_EQ(ops::why_loop_ends(row.rules, row.outcome, row.cycle), row.end) << row.story;
  }
}

TEST(LoopRules, LanesPauseForTenMinutesDoublingToTwoHours) {
  for (const auto& [outages, minutes] : {std::pair{0, 10}, {1, 20}, {2, 40}, {3, 80}, {4, 120}, {500, 120}})
    EXPECT_EQ(ops::lane_backoff(outages).count(), minutes * 60'000) << outages;
}

TEST(LoopRules, AFileThatChangesWithEveryCycleIsHeardEverLater) {
  for (const auto& [wakeups, seconds] : {std::pair{0, 0}, {1, 0}, {2, 2}, {3, 4}, {12, 2048}, {500, 2048}})
    EXPECT_EQ(ops::file_change_delay(wakeups).count(), seconds * 1000) << wakeups;
}

TEST(LoopRules, AScanIsSkippedOnlyIfAskedAndCleanAndUnchanged) {
  struct Row {
    bool is_asked;
    bool files_changed;
    int clean_scans;
    bool is_skipped;
  };
  for (const Row& row : {Row{true, false, 2, true},
                         {true, false, 3, true},
                         {true, false, 1, false},
                         {true, true, 9, false},
                         {false, false, 9, false}}) {
    const ops::LoopRules rules{.skips_clean_scan = row.is_asked, .skip_scan_after = 2};
    EXPECT_EQ(ops::is_scan_needless(rules, row.files_changed, row.clean_scans), row.is_skipped)
        << row.is_asked << ' ' << row.files_changed << ' ' << row.clean_scans;
  }
}

TEST(LoopRules, TheScanOfAnIdleLoopKeepsItsInterval) {
  EXPECT_TRUE(ops::is_idle_scan_due({.idle_scan_interval = 60}, std::nullopt));
  EXPECT_FALSE(ops::is_idle_scan_due({.idle_scan_interval = 60}, 59'999ms));
  EXPECT_TRUE(ops::is_idle_scan_due({.idle_scan_interval = 60}, 60s));
  EXPECT_TRUE(ops::is_idle_scan_due({}, 0s));
}

}  // namespace
}  // namespace korun
