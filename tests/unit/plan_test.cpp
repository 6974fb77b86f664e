#include "agent/plan.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "agent/findings.hpp"
#include "util/core/schedule.hpp"

namespace korun {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Plans, AreReadAsModelsWriteThem) {
  const agent::Plan plan = *agent::read_plan(
      "I found:\r\n1. a bug\r\n2. another\r\n\r\n### Step 1: **Add it**\r\n- **Files:** `./a.py` (new), `b c.py`\r\n"
      "- **After:** none\r\n```\r\n2. not a step\r\n```\r\n2) Test it\r\nfile: t/test_a.py (new)\r\nDepends on: 1, "
      "7\r\n");
  ASSERT_EQ(plan.steps.size(), 2U);
  EXPECT_EQ(plan.steps[0].title, "Add it");
  EXPECT_THAT(plan.steps[0].files, ElementsAre("a.py", "b c.py"));
  EXPECT_THAT(plan.steps[1].files, ElementsAre("t/test_a.py"));
  EXPECT_THAT(plan.steps[1].after, ElementsAre(0));
}

TEST(Plans, ThatCannotRunSayWhy) {
  EXPECT_THAT(agent::read_plan("1. a\nFiles: a\nAfter: 2\n2. b\nFiles: b\nAfter: 1").error().message,
              HasSubstr("each other"));
  EXPECT_THAT(agent::read_plan("1. a\nFiles: x/../../a").error().message, HasSubstr("not a file's path"));
  EXPECT_THAT(agent::read_plan("1. a\nFiles: a\n2. b").error().message, HasSubstr("step 2 has no"));
}

RC_GTEST_PROP(Plans, SurviveBeingWrittenAndRead, ()) {
  const auto words = rc::gen::element<std::string>("x", "Do it: now", "a\n\nb", "1. inner", "- item");
  agent::Plan plan;
  for (std::size_t place = 0, count = *rc::gen::inRange(1, 12); place < count; ++place) {
    agent::PlanStep step{"Title", *words, {*rc::gen::element<std::string>("a.py", "x y/é.go", "docs/", "a,b")}};
    if (place > 0) step.after = {*rc::gen::inRange<std::size_t>(0, place)};
    plan.steps.push_back(step);
  }
  RC_ASSERT(agent::plan_as_markdown(*agent::read_plan(agent::plan_as_markdown(plan))) == agent::plan_as_markdown(plan));
}

RC_GTEST_PROP(Findings, AnAnchoredOneNamesARealLine, ()) {
  const auto lines = rc::gen::container<Strings>(rc::gen::element<std::string>(
      "a.py:2 - major", "**`b.py:99999999`** — Blocker", "CODE: `x = 1`", "CODE:", "WHAT: bad", "x = 1", "", "\xff"));
  const std::string file = join(*lines, "\n");
  for (agent::Finding finding : agent::read_findings(join(*lines, "\n")).value_or(std::vector<agent::Finding>())) {
    if (agent::anchor_finding(finding, file)) RC_ASSERT(!trim(split_lines(file).at(finding.line - 1)).empty());
  }
}

RC_GTEST_PROP(Schedules, CronGivesTheFirstFittingMinute, ()) {
  const int minute = *rc::gen::inRange(0, 60);
  const int weekday = *rc::gen::inRange(0, 8);
  const Time after = Time(std::chrono::seconds(*rc::gen::inRange(1'700'000'000, 1'900'000'000)));
  const Time next = *next_time_of(fmt::format("{} */6 * * {}", minute, weekday), after);
  const std::time_t seconds = std::chrono::system_clock::to_time_t(next);
  std::tm local{};
  localtime_r(&seconds, &local);
  RC_ASSERT(local.tm_min == minute && local.tm_hour % 6 == 0 && local.tm_wday == weekday % 7);
  RC_ASSERT(next > after && next - after < std::chrono::days(7));
}

TEST(Schedules, ThatNeverComeAreRefused) {
  for (const char* text : {"0 0 30 2 *", "61 * * * *", "*/0 * * * *", "* * * *", "@every 0s"})
    EXPECT_FALSE(next_time_of(text, now())) << text;
}

}  // namespace
}  // namespace korun
