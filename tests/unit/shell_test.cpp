#include "util/formats/shell.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace korun {
namespace {

Strings programs_in(std::string_view script) {
  Strings programs;
  for (const auto& command : read_shell(script).commands) programs.push_back(command.program());
  return programs;
}

TEST(Shell, FindsACommandWhereverItIsChained) {
  for (const char* script : {"a && bad",
                             "a; bad",
                             "a | bad",
                             "a\nbad",
                             "a & bad",
                             "a $(bad)",
                             "a \"x $(b $(bad))\"",
                             "a `bad`",
                             "(bad)",
                             "{ bad; }",
                             "sh -c 'a; bad'",
                             "bash -lc \"bad x\"",
                             "eval bad",
                             "X=1 env -u Y Z=2 bad",
                             "timeout -s KILL 5 bad",
                             "a | xargs -n 1 bad",
                             "find . -exec bad {} \\;",
                             "if a; then bad; fi",
                             "for x in 1; do bad; done",
                             "cat <(bad)",
                             "/bin/b'a'\\d",
                             "cat <<E\n$(bad)\nE",
                             "cat <<'E'\nx\nE\nbad",
                             ">out bad"}) {
    EXPECT_THAT(programs_in(script), testing::Contains("bad")) << script;
  }
}

TEST(Shell, TakesNoTextForACommand) {
  for (const char* script :
       {"a 'x; bad'", "a \"x; bad\"", "a # ; bad", "a '$(bad)'", "a \\; bad", "a <<'E'\n$(bad)\nbad\nE", "a \\\nbad"})
    EXPECT_EQ(programs_in(script), Strings{"a"}) << script;
}

TEST(Shell, SaysWhenItCannotTell) {
  for (const char* script : {"a 'x", "a \"x", "a $(b", "$X y", "$(a) y", "a | sh", "$'\\x62ad'", "b* x"})
    EXPECT_FALSE(read_shell(script).complete) << script;
  EXPECT_FALSE(read_shell(replace_all(std::string(100'000, 'x'), "x", "$(")).complete);
  EXPECT_TRUE(read_shell("a \"$X\" *.c 2>&1 | sh script.sh").complete);
}

TEST(Shell, ListsTheFilesThatAreWritten) {
  EXPECT_EQ(read_shell("a <in >one 2>> 't wo' &>three 2>&1 >/dev/null").commands.at(0).written,
            (Strings{"one", "t wo", "three"}));
}

RC_GTEST_PROP(Shell, AnyTextCanBeRead, ()) {
  const auto script = *rc::gen::container<std::string>(rc::gen::elementOf(std::string("a $()`'\"\\<>&|;#\n-")));
  RC_ASSERT(read_shell(script).commands.size() <= script.size());
}

}  // namespace
}  // namespace korun
