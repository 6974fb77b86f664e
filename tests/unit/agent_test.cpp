#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "agent/compaction.hpp"
#include "agent/gauge.hpp"
#include "agent/history.hpp"
#include "agent/steering.hpp"
#include "util/os/temporary.hpp"
#include "util/secrets/secrets.hpp"

namespace korun {
namespace {

const llm::ToolCall run_tests{"", "bash", {{"command", "pytest"}}};

void make_edit(agent::Steering& steering, int number) {
  steering.remark_on({"", "edit_file", {{"new_str", number}}}, {tools::ToolOutcome::Kind::edited, "Edited"});
}

}  // namespace

TEST(Steering, ProseBeforeAnyEditIsNudgedTwice) {
  agent::Steering steering(agent::TurnGoal::change);
  EXPECT_TRUE(steering.nudge_after({.text = "You should change the sign."}));
  EXPECT_TRUE(steering.nudge_after({.text = "Change the sign."}));
  EXPECT_FALSE(steering.nudge_after({.text = "No."}));
}

TEST(Steering, AfterAnEditOnlyAWholeReplyEndsTheWork) {
  agent::Steering steering(agent::TurnGoal::change);
  make_edit(steering, 1);
  steering.remark_on(run_tests, {tools::ToolOutcome::Kind::ran, "passed"});
  EXPECT_TRUE(steering.nudge_after({.ending = llm::ChatReply::Ending::garbled}));
  EXPECT_FALSE(steering.nudge_after({.text = "Done."}));
}

TEST(Steering, AnUncheckedEditIsQueriedOnce) {
  agent::Steering steering(agent::TurnGoal::change);
  make_edit(steering, 1);
  EXPECT_THAT(steering.nudge_after({.text = "Done."}).value_or(""), testing::HasSubstr("test command"));
  EXPECT_FALSE(steering.nudge_after({.text = "Done."}));
}

TEST(Steering, OnlyAModelThatTalkedInPlaceOfItsEditIsForcedToCheckIt) {
  for (const bool talked : {false, true}) {
    agent::Steering steering(agent::TurnGoal::change);
    if (talked) steering.nudge_after({.text = "Change the sign."});
    make_edit(steering, 1);
    steering.nudge_after({.text = "Done."});
    EXPECT_EQ(steering.must_call(tools::Toolbox::offered()), talked ? Strings{"bash"} : Strings{});
  }
}

TEST(Steering, TheSameFailureWithOtherTimingsIsARepeat) {
  agent::Steering steering(agent::TurnGoal::change);
  for (int times = 1; times <= 4; ++times) {
    const auto remark =
        steering.remark_on(run_tests, {tools::ToolOutcome::Kind::ran, fmt::format("failed in 0.{}s", times)});
    EXPECT_EQ(remark.empty(), times == 1);
    EXPECT_EQ(steering.going_in_circles(), times == 4);
  }
}

TEST(Steering, TestingAfterEachNewEditIsNoRepeatButUndoingIs) {
  agent::Steering steering(agent::TurnGoal::change);
  for (int edit = 0; edit < 8; ++edit) {
    make_edit(steering, edit);
    EXPECT_EQ(steering.remark_on(run_tests, {tools::ToolOutcome::Kind::ran, "failed"}), "");
  }
  EXPECT_FALSE(steering.going_in_circles());
  for (int edit = 0; edit < 6; ++edit) make_edit(steering, edit % 2);
  EXPECT_TRUE(steering.going_in_circles());
}

TEST(Steering, AnAnswerNeedsNoSecondRequestButAPromiseDoes) {
  EXPECT_FALSE(agent::Steering(agent::TurnGoal::either)
                   .nudge_after({.text = "It is in calc.py. Let me know if you need more."}));
  EXPECT_FALSE(agent::Steering(agent::TurnGoal::answer).nudge_after({.text = "Like this:\n```\nmean([1])\n```"}));
  EXPECT_TRUE(agent::Steering(agent::TurnGoal::either).nudge_after({.text = "Let me read the file first."}));
}

RC_GTEST_PROP(Compaction, KeepsThePromptAndEachCallsResultWithinTheRoom, ()) {
  using enum llm::ChatMessage::Role;
  const std::string prompt = "Fix the mean.";
  const auto room = *rc::gen::inRange<std::size_t>(4000, 30000);
  const auto filler = [] { return std::string(*rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, 9000)), 'x'); };
  std::vector<llm::ChatMessage> messages{
      {system, "Rules."}, {user, "An older task."}, {assistant, "Done."}, {user, prompt}};
  for (int step = 0; step < 30; ++step) {
    std::vector<llm::ToolCall> calls;
    for (int count = *rc::gen::inRange(1, 4); count > 0; --count) {
      calls.push_back({fmt::format("{}.{}", step, count), "write_file", {{"content", filler()}}});
    }
    messages.push_back({assistant, "", calls});
    for (const auto& call : calls) messages.push_back({tool, filler(), {{call.id, call.name}}});
    if (agent::prompt_bytes(messages) <= room) continue;

    messages = agent::compacted(messages, prompt, room).value();
    RC_ASSERT(agent::prompt_bytes(messages) < room);
    RC_ASSERT(std::ranges::count_if(messages, [&](const auto& each) { return each.text.contains(prompt); }) == 1);
    RC_ASSERT(messages.back().calls.at(0).id == calls.back().id);
    Strings called;
    Strings answered;
    for (const auto& message : messages) {
      for (const auto& call : message.calls) (message.role == tool ? answered : called).push_back(call.id);
    }
    RC_ASSERT(called == answered);
  }
}

TEST(History, AFileCutAtAnyByteOpensAsWhatWasWholeAndGoesOn) {
  using enum llm::ChatMessage::Role;
  const auto folder = TemporaryFolder::make().value();
  const Path file = folder.path() / "talk.jsonl";
  const std::vector<llm::ChatMessage> said{
      {user, "Fix it.\n"},
      {assistant, "", {{"a", "bash", {{"command", "ls"}}, "signed"}, {"b", "grep"}}, 7},
      {tool, "calc.py", {{"a", "bash"}}}};
  {
    agent::History history = agent::History::open(file).value();
    ASSERT_TRUE(history.begin_turn({said[0].text, config::Mode::plan}) && history.add(said[1]) && history.add(said[2]));
    EXPECT_EQ(history.unanswered().at(0).id, "b");
    EXPECT_EQ(agent::History::open(file).error().fault, Fault::conflict);
  }
  EXPECT_EQ(std::filesystem::status(file).permissions(), std::filesystem::perms(0600));
  EXPECT_EQ(agent::History::open(file)->turn().mode, config::Mode::plan);
  const std::string whole = read_file(file).value();
  for (std::size_t size = 0; size <= whole.size(); ++size) {
    ASSERT_TRUE(write_file(file, whole.substr(0, size), Durability::cached));
    const auto lines = std::ranges::count(whole.substr(0, size), '\n');
    std::vector expected(said.begin(), said.begin() + std::max<std::ptrdiff_t>(lines - 1, 0));
    ASSERT_TRUE(agent::History::open(file)->add(expected.emplace_back(llm::ChatMessage{user, "More."})));
    EXPECT_TRUE(agent::History::open(file)->messages() == expected) << size;
  }
}

TEST(History, ACompactionSurvivesAndALaterVersionOrAStrayLineIsRefused) {
  const auto folder = TemporaryFolder::make().value();
  const Path file = folder.path() / "talk.jsonl";
  const std::vector<llm::ChatMessage> shorter{{llm::ChatMessage::Role::user, "Short."}};
  ASSERT_TRUE(agent::History::open(file)->begin_turn({"Long."}));
  ASSERT_TRUE(agent::History::open(file)->replace(shorter));
  EXPECT_TRUE(agent::History::open(file)->messages() == shorter);
  EXPECT_EQ(agent::History::open(file)->turn().prompt, "Long.");
  for (const auto& [text, words] : {std::pair{"{\"version\":2}\n", "upgrade"}, {"{\"version\":1}\nhello\n", ":2:"}}) {
    ASSERT_TRUE(write_file(file, text, Durability::cached));
    EXPECT_THAT(agent::History::open(file).error().message, testing::HasSubstr(words));
  }
}

RC_GTEST_PROP(Secrets, MaskingSettledPiecesEqualsMaskingTheWhole, ()) {
  Secrets secrets;
  secrets.add("sk-sk-12345678");
  const Strings parts{"sk-", "sk-sk-12345678", "1234", "5678", " "};
  const std::string text = join(*rc::gen::container<Strings>(rc::gen::elementOf(parts)), "");
  std::string pending;
  std::string shown;
  for (const char letter : text) {
    const std::size_t length = secrets.settled_length(pending += letter);
    shown += secrets.mask(pending.substr(0, length));
    pending.erase(0, length);
  }
  RC_ASSERT(shown + secrets.mask(pending) == secrets.mask(text));
}

}  // namespace korun
