#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "lang/definitions.hpp"
#include "lang/reports/formats.hpp"
#include "project/shell_words.hpp"
#include "verify/compare.hpp"

namespace korun {
namespace {

using testing::ElementsAre;

const Toolchain& toolchain_named(std::string_view name) {
  return *std::ranges::find(all_toolchains(), name, &Toolchain::name);
}

std::string any_mix_of(const Strings& pieces) {
  return join(*rc::gen::container<Strings>(rc::gen::elementOf(pieces)), "");
}

Report any_test_report() {
  Report report;
  for (int count = *rc::gen::inRange(0, 8); count > 0; --count) {
    const std::string name = *rc::gen::element<std::string>("a", "b");
    report.items.push_back({.id = name + *rc::gen::element<std::string>("", "[1]", "[2]"),
                            .name = name,
                            .outcome = *rc::gen::element(Outcome::passed, Outcome::failed, Outcome::skipped)});
  }
  return report;
}

bool shows_harm(const Difference& difference) {
  return difference.broken.size() + difference.new_failures.size() + difference.skipped.size() +
             difference.gone.size() >
         0;
}

}  // namespace

RC_GTEST_PROP(Comparison, IgnoresOrder, ()) {
  const Report before = any_test_report();
  Report after = before;
  std::ranges::reverse(after.items);
  RC_ASSERT(!shows_harm(compare(before, after, {})));
}

RC_GTEST_PROP(Comparison, NeverMissesALostPass, ()) {
  const Report before = any_test_report();
  const Report after = any_test_report();
  RC_PRE(after.count(Item::Kind::test, Outcome::passed) < before.count(Item::Kind::test, Outcome::passed));
  RC_ASSERT(shows_harm(compare(before, after, {})));
}

RC_GTEST_PROP(ShellWords, ReadBackWhatWasQuoted, (const Strings& words)) {
  Strings expected = {"program"};
  std::string script = "A=1 env program";
  for (const auto& word : words) {
    expected.push_back(word);
    script += " " + shell_quote(word);
  }
  RC_ASSERT(commands_in(script + " && other") == (std::vector<Strings>{expected, {"other"}}));
  RC_ASSERT(steps_of(script + "&& other") == (Strings{script, "other"}));
}

RC_GTEST_PROP(Regions, AreWhatWasTransplanted, ()) {
  const RegionRule& rule = toolchain_named("python").regions.front();
  const Strings pieces = {
      "[tool.ruff]\n", "[tool.pytest.ini_options]\r\n", "[project]\n", "a = 1\n", "b = [\n  2]\n", "\n"};
  const std::string from = any_mix_of(pieces);
  Strings got = rule.regions_in(rule.transplant(from, any_mix_of(pieces)));
  Strings wanted = rule.regions_in(from);
  std::ranges::sort(got);
  std::ranges::sort(wanted);
  RC_ASSERT(got == wanted);
}

RC_GTEST_PROP(Formats, TakeAnyTextAndNameOnlyFilesOfTheProject, ()) {
  const std::string text = any_mix_of({"{",
                                       "}",
                                       "[",
                                       "]",
                                       ",",
                                       ":",
                                       "\n",
                                       " ",
                                       "1",
                                       "99999999999999999999",
                                       "a.go",
                                       "\"testResults\":",
                                       "\"Action\":\"fail\"",
                                       "\"Package\":\"p\"",
                                       "\"Test\":\"T\"",
                                       "<testcase name=\"a[\" classname=\"..\"/>",
                                       "<",
                                       "test a ... ok",
                                       "FAIL\tp [build failed]",
                                       "\xff"});
  const Site site{.objects = ObjectStore("")};
  const ProjectFiles files(site, {});
  const Gate gate;
  Report report;
  for (const FormatReader read :
       {read_junit, read_jest, read_go, read_cargo, read_ruff, read_eslint, read_lines, read_files}) {
    read(text, {gate, files, "/project"}, report);
  }
  RC_ASSERT(std::ranges::none_of(report.items, &Item::is_finding));
}

TEST(Formats, ReadTheBuildErrorsOfAnOlderGo) {
  const Site site{.objects = ObjectStore("")};
  Report report;
  EXPECT_TRUE(read_go("# p\n./a.go:3:1: undefined: x\nFAIL\tp [build failed]\n", {{}, {site, {}}, "/project"}, report));
  ASSERT_EQ(report.items.size(), 1);
  EXPECT_TRUE(report.items[0].red());
  EXPECT_THAT(report.items[0].message, testing::HasSubstr("undefined: x"));
}

TEST(Definitions, KeepDecoratorsAndLongStringsAndTellClassesApart) {
  const auto found = definitions_in(toolchain_named("python"), R"(
class TestA:
    @mark(
        1,
    )
    def test_x(
        self,
    ):
        text = """
at the margin
"""
        # a remark
        assert text

    def helper(self): pass

def test_x(): pass
)");
  ASSERT_EQ(found.size(), 2);
  EXPECT_THAT((Strings{found[0].scope, found[0].name, found[1].scope}), ElementsAre("TestA", "test_x", ""));
  EXPECT_TRUE(found[0].body.starts_with("@mark(\n"));
  EXPECT_TRUE(found[0].body.ends_with("\"\"\"\n    assert text\n"));
}

}  // namespace korun
