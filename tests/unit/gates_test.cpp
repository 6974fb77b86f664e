#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "lang/reports/formats.hpp"
#include "project/shell_words.hpp"
#include "verify/compare.hpp"

namespace korun {
namespace {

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

bool shows_harm(const verify::Difference& difference) {
  return difference.broken.size() + difference.new_failures.size() + difference.skipped.size() +
             difference.gone.size() >
         0;
}

}  // namespace

RC_GTEST_PROP(Comparison, IgnoresOrder, ()) {
  const Report before = any_test_report();
  Report after = before;
  std::ranges::reverse(after.items);
  RC_ASSERT(!shows_harm(verify::compare(before, after, {})));
}

RC_GTEST_PROP(Comparison, NeverMissesALostPass, ()) {
  const Report before = any_test_report();
  const Report after = any_test_report();
  RC_PRE(after.count(Item::Kind::test, Outcome::passed) < before.count(Item::Kind::test, Outcome::passed));
  RC_ASSERT(shows_harm(verify::compare(before, after, {})));
}

RC_GTEST_PROP(ShellWords, ReadBackWhatWasQuoted, (const Strings& words)) {
  Strings expected = {"program"};
  std::string script = "A=1 env program";
  for (const auto& word : words) {
    expected.push_back(word);
    script += " " + shell_quote(word);
  }
  RC_ASSERT(project::commands_in(script + " && other") == (std::vector<Strings>{expected, {"other"}}));
  RC_ASSERT(project::steps_of(script + "&& other") == (Strings{script, "other"}));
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
  const workspace::Site site{.objects = workspace::ObjectStore("")};
  const workspace::ProjectFiles files(site, {});
  const lang::Gate gate;
  Report report;
  for (const lang::FormatReader read : {lang::read_junit, lang::read_jest, lang::read_go, lang::read_cargo,
                                        lang::read_ruff, lang::read_eslint, lang::read_lines, lang::read_files}) {
    read(text, {gate, files, "/project"}, report);
  }
  RC_ASSERT(std::ranges::none_of(report.items, &Item::is_finding));
}

TEST(Formats, ReadTheBuildErrorsOfAnOlderGo) {
  const workspace::Site site{.objects = workspace::ObjectStore("")};
  Report report;
  EXPECT_TRUE(
      lang::read_go("# p\n./a.go:3:1: undefined: x\nFAIL\tp [build failed]\n", {{}, {site, {}}, "/project"}, report));
  ASSERT_EQ(report.items.size(), 1);
  EXPECT_TRUE(report.items[0].red());
  EXPECT_THAT(report.items[0].message, testing::HasSubstr("undefined: x"));
}

}  // namespace korun
