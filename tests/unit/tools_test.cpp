#include <gmock/gmock.h>
#include <sys/stat.h>

#include <atomic>

#include "agent/tools/result_cache.hpp"
#include "tools_fixture.hpp"
#include "util/os/confined.hpp"

namespace korun {

using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

TEST_F(Tools, ReadNumbersLinesAndSaysHowToGoOn) {
  EXPECT_EQ(use("read_file", {{"path", "/shown/project/src/a.py"}}), "1\tone\n2\ttwo\n3\tthree\n");
  EXPECT_EQ(use("read_file", {{"path", "src/a.py"}, {"offset", "1"}, {"limit", 1}}),
            "2\ttwo\n[1 line more: use offset 2]");
  EXPECT_EQ(use("read_file", {{"path", "."}}), ". is a folder. It holds:\nsrc/\n");
  EXPECT_THAT(use("read_file", {{"path", "src/"}}), EndsWith("\na.py\n"));
  EXPECT_THAT(use("read_file", {{"path", "a.py"}}), HasSubstr("with the path src/a.py"));
  EXPECT_THAT(use("read_file", {{"path", "/invented/a.py"}}), HasSubstr("with the path src/a.py"));
}

TEST_F(Tools, NothingOutsideOrForbiddenIsReadOrWritten) {
  link(scratch, "up");
  link("../outside.txt", "out");
  link("../new.txt", "dangling");
  link(".env", "alias");
  for (const std::string& path : Strings{"../outside.txt", scratch / "outside.txt", "up/outside.txt", "up/new.txt",
                                         "out", "dangling", "/shown/project/../outside.txt", ".env", "src/../.env",
                                         "alias", "secrets/k", ".git/config", std::string(".env\0x", 6)}) {
    EXPECT_THAT(use("read_file", {{"path", path}}), StartsWith("Error: ")) << path;
    EXPECT_THAT(use("grep", {{"pattern", "."}, {"path", path}}), StartsWith("Error: ")) << path;
    EXPECT_THAT(use("write_file", {{"path", path}, {"content", "x"}}), StartsWith("Error: ")) << path;
  }
  EXPECT_EQ(use("grep", {{"pattern", "two"}}), "src/a.py:2:two");
  EXPECT_EQ(get("../outside.txt") + get(".env") + get("../new.txt"), "two outside\ntwo=secret\nabsent");
}

TEST_F(Tools, ALinkSwappedInAfterTheCheckIsNotFollowed) {
  const auto confined = ConfinedFolder::open(folder).value();
  const Path path = confined.locate("src/outside.txt").value();
  ASSERT_TRUE(remove_tree(folder / "src"));
  link("..", "src");
  EXPECT_FALSE(confined.read(path, 100));
  EXPECT_FALSE(confined.write(path, "x"));
  EXPECT_FALSE(confined.write("src/made/b", "x"));
  EXPECT_FALSE(confined.write("../made/b", "x"));
  EXPECT_EQ(names_in(scratch), (Strings{"outside.txt", "slot"}));
  EXPECT_EQ(get("../outside.txt"), "two outside\n");
}

TEST_F(Tools, APipeIsRefusedWithoutWaiting) {
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  EXPECT_THAT(use("read_file", {{"path", "pipe"}}), HasSubstr("not a regular file"));
  EXPECT_THAT(use("write_file", {{"path", "pipe"}, {"content", "x"}}), HasSubstr("not a regular file"));
  EXPECT_EQ(use("grep", {{"pattern", "nowhere"}}), "No matches.");
}

TEST_F(Tools, AnEditKeepsTheModeAndTheLink) {
  std::filesystem::permissions(folder / "src/a.py", std::filesystem::perms(0750));
  link("src/a.py", "short");
  EXPECT_THAT(use("edit_file", {{"path", "short"}, {"old_str", "two"}, {"new_str", "2"}}), HasSubstr("2\t2\n"));
  EXPECT_EQ(get("src/a.py"), "one\n2\nthree\n");
  EXPECT_EQ(std::filesystem::status(folder / "src/a.py").permissions(), std::filesystem::perms(0750));
  EXPECT_TRUE(std::filesystem::is_symlink(folder / "short"));
  EXPECT_EQ(names_in(folder / "src"), Strings{"a.py"});
}

TEST_F(Tools, WriteMakesFolders) {
  use("write_file", {{"path", "x/y/z.txt"}, {"content", "new"}});
  EXPECT_EQ(get("x/y/z.txt"), "new");
}

TEST_F(Tools, GrepSkipsWhatIsNotSourceAndTakesPlainText) {
  put(".git/HEAD", "add(\n");
  put("blob", std::string("add(\0", 5));
  put("top.py", "x\r\nadd(1)\r\n");
  put("src/b.py", "add(2)\n");
  EXPECT_EQ(use("grep", {{"pattern", "add("}}), "src/b.py:1:add(2)\ntop.py:2:add(1)");
  EXPECT_EQ(use("grep", {{"pattern", R"(\d\)$)"}, {"recursive", "false"}}), "top.py:2:add(1)");
}

TEST_F(Tools, ResultsAreBounded) {
  put("big", replace_all(std::string(50'000, 'x'), "x", "line\n"));
  for (const auto& text : {use("read_file", {{"path", "big"}}), use("grep", {{"pattern", "line"}}),
                           use("bash", {{"command", "cat big"}})}) {
    EXPECT_LT(text.size(), 17'000);
    EXPECT_THAT(text, EndsWith("]"));
  }
}

TEST_F(Tools, BashShowsTheExitCodeAndObeysPolicy) {
  EXPECT_EQ(use("bash", {{"command", "printf no >&2; exit 3"}}), "no\n[exit code 3]");
  EXPECT_THAT(use("bash", {{"command", "touch ran; echo git  push"}}), HasSubstr("forbidden"));
  EXPECT_EQ(get("ran"), "absent");
}

TEST_F(Tools, AWrongCallIsAnsweredWithTheRightForm) {
  EXPECT_THAT(use("conjure", {{"path", "a"}}), HasSubstr("The tools are: read_file, "));
  EXPECT_THAT(use("edit_file", {{"path", "src/a.py"}, {"old_str", "two"}}), HasSubstr("argument 'new_str'"));
  EXPECT_THAT(use("bash", Json()), HasSubstr("not a valid JSON object"));
}

TEST_F(Tools, NoCachedResultOutlivesAChange) {
  const auto settle = [] { sleep_for(Duration(70), {}); };
  const Json search = {{"pattern", "t.o"}};
  link("src/a.py", "short");
  put("b.py", "other\n");
  settle();
  EXPECT_EQ(use("grep", search), "src/a.py:2:two");
  EXPECT_THAT(use("read_file", {{"path", "short"}}), HasSubstr("two"));
  std::filesystem::remove(folder / "short");
  link("b.py", "short");
  EXPECT_EQ(use("read_file", {{"path", "short"}}), "1\tother\n");
  use("grep", search);
  // Of the same size, in place, and with the old time of modification.
  use("bash", {{"command", "touch -r src/a.py ../t; printf 'one\\ntoo' 1<>src/a.py; touch -r ../t src/a.py"}});
  EXPECT_EQ(use("grep", search), "src/a.py:2:too");
  settle();
  use("grep", search);
  put("src/new.py", "tao\n");
  EXPECT_EQ(use("grep", search), "src/a.py:2:too\nsrc/new.py:1:tao");
  settle();
  use("grep", search);
  put(".gitignore", "src/\n");
  EXPECT_EQ(use("grep", search), "No matches.");
}

TEST_F(Tools, TheCacheKeepsOnlyWhatHasSettled) {
  tools::ResultCache cache;
  const tools::ResultSources sources = {{folder / "src/a.py", stamp_of(folder / "src/a.py").value()}};
  const Time changed(std::chrono::nanoseconds(sources[0].second.changed_ns));
  cache.keep("new", "text", sources, changed);
  cache.keep("old", "text", sources, changed + std::chrono::seconds(3));
  EXPECT_FALSE(cache.find("new"));
  EXPECT_EQ(cache.find("old"), "text");
}

TEST_F(Tools, ReadsRunSideBySideAndChangesKeepTheirPlace) {
  std::atomic<int> running = 0;
  std::atomic<int> most = 0;
  tool_context.settings.max_workers = 2;
  tool_context.shell = [&](const tools::ShellCall&, const Scope&) -> Result<Exit> {
    const int count = ++running;
    if (count > most) most = count;
    sleep_for(Duration(100), {});
    --running;
    return Exit{};
  };
  const llm::ToolCall log{"", "git_log", Json::object()};
  const llm::ToolCall read{"", "read_file", {{"path", "b"}}};
  const auto outcomes =
      toolbox().run({log, log, log, read, {"", "write_file", {{"path", "b"}, {"content", "x"}}}, read}, {}).value();
  EXPECT_EQ(most, 2);
  EXPECT_THAT(outcomes[3].text, HasSubstr("does not exist"));
  EXPECT_EQ(outcomes[5].text, "1\tx\n");
}

TEST_F(Tools, ReadingAndEditingStartNoProcess) {
  tool_context.shell = {};
  EXPECT_THAT(use("edit_file", {{"path", "src/a.py"}, {"old_str", "two"}, {"new_str", "2"}}), StartsWith("Edited"));
  EXPECT_EQ(use("read_file", {{"path", "src/a.py"}}), "1\tone\n2\t2\n3\tthree\n");
}

TEST_F(Tools, EveryChangeIsAnnouncedBeforeItHappens) {
  Strings told;
  context.observer = [&](const Effect& effect) {
    told.push_back(fmt::format("{} {} {}", effect.operation, join(strings_at(effect.args, "paths"), " "), get("b")));
  };
  use("write_file", {{"path", "b"}, {"content", "x"}});
  use("move_file", {{"from", "b"}, {"to", "c/d"}});
  use("delete_file", {{"path", "c/d"}});
  use("move_file", {{"from", "src"}, {"to", "lib"}});
  EXPECT_EQ(told,
            (Strings{"write b absent", "move b c/d x", "delete c/d absent", "move src lib src/a.py lib/a.py absent"}));
}

TEST_F(Tools, DeletingALinkLeavesItsTarget) {
  link("src/a.py", "short");
  EXPECT_EQ(use("delete_file", {{"path", "short"}}), "Deleted short.");
  EXPECT_EQ(get("src/a.py") + get("short"), "one\ntwo\nthree\nabsent");
}

TEST_F(Tools, ExactPathsCanBeMadeReadOnly) {
  tool_context.read_only = {"src/", "a[1].txt"};
  for (const char* path : {"src/new/b.py", "a[1].txt"})
    EXPECT_THAT(use("write_file", {{"path", path}, {"content", "x"}}), HasSubstr("forbids changing"));
  EXPECT_THAT(use("write_file", {{"path", "a1.txt"}, {"content", "x"}}), StartsWith("Created"));
  EXPECT_THAT(use("read_file", {{"path", "src/a.py"}}), HasSubstr("two"));
}

}  // namespace korun
