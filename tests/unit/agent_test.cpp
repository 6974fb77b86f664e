#include <gmock/gmock.h>

#include "agent/coach.hpp"

namespace korun {
namespace {

const ToolCall run_tests{"", "bash", {{"command", "pytest"}}};

void make_edit(Coach& coach, int number) {
  coach.remark_on({"", "edit_file", {{"new_str", number}}}, {ToolOutcome::Kind::edited, "Edited"});
}

}  // namespace

TEST(Coach, ProseBeforeAnyEditIsNudgedTwice) {
  Coach coach;
  EXPECT_TRUE(coach.nudge_after({.text = "You should change the sign."}));
  EXPECT_TRUE(coach.nudge_after({.text = "Change the sign."}));
  EXPECT_FALSE(coach.nudge_after({.text = "No."}));
}

TEST(Coach, AfterAnEditOnlyAWholeReplyEndsTheWork) {
  Coach coach;
  make_edit(coach, 1);
  coach.remark_on(run_tests, {ToolOutcome::Kind::ran, "passed"});
  EXPECT_TRUE(coach.nudge_after({.ending = ChatReply::Ending::garbled}));
  EXPECT_FALSE(coach.nudge_after({.text = "Done."}));
}

TEST(Coach, AnUncheckedEditIsQueriedOnce) {
  Coach coach;
  make_edit(coach, 1);
  EXPECT_THAT(coach.nudge_after({.text = "Done."}).value_or(""), testing::HasSubstr("test command"));
  EXPECT_FALSE(coach.nudge_after({.text = "Done."}));
}

TEST(Coach, TheSameFailureWithOtherTimingsIsARepeat) {
  Coach coach;
  for (int times = 1; times <= 4; ++times) {
    const auto remark = coach.remark_on(run_tests, {ToolOutcome::Kind::ran, fmt::format("failed in 0.{}s", times)});
    EXPECT_EQ(remark.empty(), times == 1);
    EXPECT_EQ(coach.going_in_circles(), times == 4);
  }
}

TEST(Coach, TestingAfterEachNewEditIsNoRepeatButUndoingIs) {
  Coach coach;
  for (int edit = 0; edit < 8; ++edit) {
    make_edit(coach, edit);
    EXPECT_EQ(coach.remark_on(run_tests, {ToolOutcome::Kind::ran, "failed"}), "");
  }
  EXPECT_FALSE(coach.going_in_circles());
  for (int edit = 0; edit < 6; ++edit) make_edit(coach, edit % 2);
  EXPECT_TRUE(coach.going_in_circles());
}

}  // namespace korun
