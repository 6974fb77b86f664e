#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "agent/tools/edit.hpp"

namespace korun {
namespace {

using testing::HasSubstr;

std::string outcome_of(const Result<tools::EditedText>& edit) {
  return edit ? edit->text : "refused: " + edit.error().message;
}

std::string edited(std::string_view file, std::string_view old_text, std::string_view new_text) {
  return outcome_of(tools::replace_once(file, old_text, new_text));
}

}  // namespace

RC_GTEST_PROP(Edit, ChangesOneLineAndNoOtherByte, (bool bom, bool final_newline, bool sloppy)) {
  const int count = *rc::gen::inRange(2, 12);
  const int chosen = *rc::gen::inRange(0, count - 1);
  std::string file = bom ? "\xEF\xBB\xBF" : "";
  std::string expected = file;
  std::string old_text;
  std::string new_text;
  for (int at = 0; at < count; ++at) {
    const std::string indent = *rc::gen::elementOf(Strings{"", "  ", "\t"});
    const std::string end = at + 1 < count || final_newline ? *rc::gen::elementOf(Strings{"\n", "\r\n"}) : "";
    const std::string line = fmt::format("ż({});", at);
    const std::string whole = fmt::format("{}{}{}", indent, line, end);
    file += whole;
    expected += at == chosen ? fmt::format("{0}one{1}{0}two{1}", indent, end) : whole;
    if (at != chosen) continue;
    const std::string written = sloppy ? "   " : indent;
    old_text = written + line + (sloppy ? " " : "");
    new_text = fmt::format("{0}one\n{0}two", written);
  }
  RC_ASSERT(edited(file, old_text, new_text) == expected);
}

RC_GTEST_PROP(Edit, NeverMatchesTextThatIsNotThere, ()) {
  const auto text = rc::gen::resize(12, rc::gen::container<std::string>(rc::gen::elementOf(std::string("ab \t\r\n"))));
  const auto solid = [](std::string bytes) {
    std::erase_if(bytes, [](char letter) { return letter <= ' '; });
    return bytes;
  };
  const std::string file = *text;
  const std::string old_text = *text;
  if (const auto edit = tools::replace_once(file, old_text, "X")) {
    RC_ASSERT(replace_all(solid(edit->text), "X", solid(old_text)) == solid(file));
  }
}

TEST(Edit, UnchangedLinesInsideAMatchKeepTheirEnds) {
  EXPECT_EQ(edited("a\r\nb\nc\r\nd", "a\nb\nc\nd", "a\nB\nc\nd"), "a\r\nB\nc\r\nd");
  EXPECT_EQ(edited("a\r\nb", "b", "b\nc"), "a\r\nb\r\nc");
}

TEST(Edit, AForgivenMatchIsIndentedToFit) {
  EXPECT_EQ(edited("def f():\n\tif a:\n\n\t\tb\n", "if a:\n    b\n", "if a:\n    b\n    c\nd\n"),
            "def f():\n\tif a:\n\t\tb\n\t\tc\n\td\n");
  EXPECT_EQ(edited("a\n  b\nc\n", "b \n", ""), "a\nc\n");
}

TEST(Edit, IndentationThatFitsInNoOneWayIsRefused) {
  EXPECT_THAT(edited("if a:\n  b\n", "if a:\nb", "if a:\nc"), HasSubstr("nearest text is:\nif a:\n  b\n"));
}

TEST(Edit, AnInventedMiddleIsRefusedWithTheRealLines) {
  EXPECT_THAT(edited("import os\ndef f():\n  x = 1\n  return x\nf()\n", "def f():\n  x = 2\n  return x", "y"),
              HasSubstr("nearest text is:\ndef f():\n  x = 1\n  return x\n"));
}

TEST(Edit, SeveralMatchesAreRefusedWithTheirLines) {
  EXPECT_THAT(edited("x\ny\nx\n", "x", "z"), HasSubstr("(lines 1, 3)"));
  EXPECT_THAT(edited("x\ny\n x\n", "x ", "z"), HasSubstr("(lines 1, 3)"));
  EXPECT_THAT(edited("aaa", "aa", "z"), HasSubstr("several places"));
}

TEST(Edit, EmptyAndIdleEditsAreRefused) {
  EXPECT_THAT(edited("x\n", "", "z"), HasSubstr("old_str is empty"));
  EXPECT_THAT(edited("x\n", "x", "x"), HasSubstr("changes nothing"));
  EXPECT_THAT(edited("", "x", "y"), HasSubstr("not in this file"));
}

TEST(Edit, ARewriteKeepsTheFilesConventions) {
  EXPECT_EQ(outcome_of(tools::replace_whole("\xEF\xBB\xBFx\r\n", "y\nz")), "\xEF\xBB\xBFy\r\nz\r\n");
}

TEST(Edit, ACommentCannotStandForTheRestOfAFile) {
  const std::string file = "# the remaining cases\n" + replace_all(std::string(200, 'x'), "x", "x = 1\n");
  EXPECT_THAT(outcome_of(tools::replace_whole(file, "x = 2\n# ... rest unchanged\n")), HasSubstr("Use edit_file"));
  EXPECT_EQ(outcome_of(tools::replace_whole("# the remaining cases\nx\n", "# the remaining cases\n")),
            "# the remaining cases\n");
  EXPECT_THAT(outcome_of(tools::replace_whole(file, "x = 2\n")), HasSubstr("would leave 1 of 201 lines"));
  EXPECT_THAT(edited("a\nfirst_step()\nsecond_step()\nb\n", "a\nfirst_step()\nsecond_step()", "c\n# ..."),
              HasSubstr("real code"));
}

RC_GTEST_PROP(Edit, LinesPastedWithTheirNumbersMeanTheSameLines, (bool both_numbered)) {
  Strings lines;
  for (int at = *rc::gen::inRange(2, 15); at > 0; --at)
    lines.push_back(fmt::format("{}f({})", *rc::gen::elementOf(Strings{"", "  ", "\t"}), at));
  const std::string file = join(lines, "\n") + "\n";
  const auto first = *rc::gen::inRange<std::size_t>(0, lines.size());
  const auto count = *rc::gen::inRange<std::size_t>(1, lines.size() - first + 1);
  const std::string pasted = tools::numbered_lines(split_lines(file), first, count);
  std::string plain;
  for (std::size_t at = first; at < first + count; ++at) plain += lines[at] + "\n";
  const std::string changed = replace_all(plain, "f(", "g(");
  RC_ASSERT(edited(file, pasted, both_numbered ? replace_all(pasted, "f(", "g(") : changed) ==
            replace_all(file, plain, changed));
}

TEST(Edit, NumbersAndEscapesThatAreReallyThereStay) {
  EXPECT_EQ(edited("1\ta\n2\tb\n", "2\tb", "2\tc"), "1\ta\n2\tc\n");
  EXPECT_EQ(edited("p('a\\nb')\n", "a\\nb", "a\\nc"), "p('a\\nc')\n");
  EXPECT_EQ(edited("a\nb\n", "a\\nb", "a\\nc"), "a\nc\n");
  EXPECT_THAT(edited("m = {\n 1: x,\n}\n", "2: x,", "2: y,"), HasSubstr("not in this file"));
}

}  // namespace korun
