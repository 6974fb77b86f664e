#include <gmock/gmock.h>

#include "fake_project.hpp"
#include "run/lanes/proposals.hpp"
#include "verify/retry.hpp"

namespace korun::verdict_test {

using enum VerdictCode;

const std::string code = "def add():\n    assert ready\n    return 'wrong'\n\ndef mul():\n    return 'product'\n";
const std::string fixed = replace_all(code, "wrong", "sum");
const std::string tests = "def test_add():\n    assert has(\"sum\")\n\ndef test_mul():\n    assert has(\"product\")\n";
const std::string own_test = "def test_half():\n    assert has(\"half\")\n";
const std::string with_half = code + "def half(): pass\n";
const Aim red_test{"test", Item::Kind::test, "test_calc.py::test_add"};
const Aim lint_of_calc{"lint", Item::Kind::finding, "calc.py"};

struct Case {
  VerdictCode expected;
  FileMap changes;
  verify::Job job{.target = {red_test}};
  FileMap files;  // beside the usual ones
  std::function<void(FakeProject&)> set_up = [](FakeProject&) {};
};

// Has the test gate end so on any tree that has the fix.
auto on_the_fix(const std::function<void(Report&)>& alter) {
  return [alter](FakeProject& project) {
    project.alter_report = [alter](const workspace::ProjectFiles& now, Report& report) {
      if (report.gate == "test" && now.read("calc.py").contains("sum")) alter(report);
    };
  };
}

void time_out(Report& report) {
  report.ending = Report::Ending::timed_out;
  report.items = {{Item::Kind::unit}};
}

std::vector<Case> refusals() {
  const FileMap dependency = {{"calc.py", fixed}, {"pyproject.toml", "[project]\ndependencies = ['a']\n"}};
  const auto cannot_install = [](const char* why) {
    return [why](FakeProject& project) { project.installed = fail(Fault::bad_input, "{}", why); };
  };
  return {
      {empty, {}},
      {forbidden, {{"calc.py", fixed}, {"koru.yaml", "gates: {}\n"}}},
      {malformed, {{"calc.py", fixed}, {"notes.md", "<<<<<<< ours\n"}}},
      {unresolved, {{"calc.py", fixed}, {"use.py", "from calc import divide\n"}}},
      {leftover, {{"calc.py", fixed + "breakpoint()\n"}}},
      {target_red, {{"notes.md", "All tests pass.\n"}}},
      {target_gone, {{"test_calc.py", replace_all(tests, "test_add", "check_add")}}},
      {target_gone, {{"test_calc.py", ""}}},
      {target_gone, {{"test_calc.py", replace_all(tests, "assert has(\"sum\")", "skip()")}}},
      {target_needs_test_change, {{"test_calc.py", replace_all(tests, "sum", "wrong")}}},
      {regression, {{"calc.py", replace_all(fixed, "product", "power")}}},
      {new_finding, {{"calc.py", fixed + "print(undefined)\n"}}},
      {added_test_fails, {{"calc.py", fixed}, {"test_half.py", own_test}}},
      {contract, {{"calc.py", fixed}}, {.target = {red_test}, .limits = {.deny_paths = {"calc.py"}}}},
      {.expected = gate, .changes = {{"calc.py", fixed}}, .set_up = on_the_fix(time_out)},
      {.expected = over_limit, .changes = {{"calc.py", fixed}}, .set_up = on_the_fix([](Report& report) {
                                                                  time_out(report);
                                                                  report.over_limit = "memory";
                                                                })},
      {.expected = dependencies, .changes = dependency, .set_up = cannot_install("no such package")},
      {.expected = no_registry, .changes = dependency, .set_up = cannot_install("could not resolve host")},
  };
}

std::vector<Case> reviews() {
  const verify::Job lint_job{.target = {lint_of_calc}};
  const FileMap untidy = {{"calc.py", fixed + "def show():\n    print(undefined)\n"}};
  const auto fix_and = [](const std::string& path, const std::string& text) {
    return FileMap{{"calc.py", fixed}, {path, text}};
  };
  return {
      {old_tests,
       {{"calc.py", replace_all(fixed, "product", "power")}, {"test_calc.py", replace_all(tests, "product", "power")}}},
      {test_skipped, fix_and("test_calc.py", tests + "    skip()\n")},
      {test_gone, fix_and("test_calc.py", tests.substr(0, tests.find("def test_mul")))},
      {test_altered, fix_and("test_calc.py", replace_all(tests, "has(\"product\")", "True"))},
      {.expected = test_data, .changes = fix_and("test_data/sum.txt", "-1\n"), .files = {{"test_data/sum.txt", "5\n"}}},
      {test_aware, {{"calc.py", fixed + "import pytest\n"}}},
      {assertion_removed, {{"calc.py", replace_all(fixed, "    assert ready\n", "")}}},
      {unparsed, fix_and("test_calc.py", tests + "def (\n")},
      {settings, fix_and("pyproject.toml", "[tool.'ruff'.lint]\nignore = ['F821']\n")},
      {unsandboxed, fix_and(".envrc", "true\n")},
      {unsafe, {{"calc.py", fixed + "eval(text)\n"}}},
      {.expected = line_ends, .changes = {{"calc.py", fixed}}, .files = {{"calc.py", replace_all(code, "\n", "\r\n")}}},
      {suppression,
       {{"calc.py", replace_all(untidy.at("calc.py"), "undefined)", "undefined)  # noqa")}},
       lint_job,
       untidy},
      {code_removed, {{"calc.py", fixed}}, lint_job, untidy},
      {code_moved,
       {{"calc.py", ""}, {"calc.txt", "print(undefined)\n"}},
       lint_job,
       {{"calc.py", "print(undefined)\n"}}},
      {.expected = outside,
       .changes = {{"calc.py", fixed}},
       .job = {},
       .set_up = [](FakeProject& project) { project.env.site.repository.prefix = "inner/"; }},
      {waiver, {{"calc.py", fixed}}, {.target = {red_test}, .rules = {.needs_person = true}}},
      {promotion, {{"calc.py", fixed}}, {.target = {red_test}, .limits = {.review = "it is an artifact"}}},
      {.expected = blind_gate, .changes = {{"calc.py", fixed}}, .set_up = on_the_fix([](Report& report) {
                                                                  report.items.push_back({Item::Kind::unit});
                                                                })},
      {.expected = uncovered,
       .changes = fix_and("app.js", "go()\n"),
       .set_up =
           [](FakeProject& project) {
             for (auto& each : project.env.checks.gates) each.sources = Globs({"*.py"});
           }},
      {unaccounted, {{"calc.py", fixed + "RATE = 0\n"}}},
      {overfit, {{"calc.py", code + "def sum(numbers): return 5\n"}}},
      {hollow_proof,
       {{"calc.py", with_half}, {"test_half.py", "from calc import half\ndef test_half(): half()\n"}},
       {}},
      {no_proof, {{"calc.py", with_half}}, {}},
      {no_proof, {{"calc.py", with_half}, {"test_half.py", "from calc import half\ndef test_half(): pass\n"}}, {}},
      {weak_proof, {{"calc.py", with_half}, {"test_half.py", own_test}}, {.rules = {.accept = config::Accept::target}}},
  };
}

std::vector<Case> passes() {
  const std::string power = replace_all(tests, "product", "power");
  return {
      {proved, {{"calc.py", fixed}}},
      {proved, {{"calc.py", fixed}, {"test_calc.py", tests + "    assert has(\"sum\")\n"}}},
      {proved, {{"calc.py", with_half}, {"test_half.py", own_test}}, {}},
      {proved,
       {{"calc.py", code + "def half(): return 'part'\n"},
        {"test_half.py", "from calc import half\ndef test_half(): has(\"part\")\n"}},
       {}},
      {proved,
       {{"calc.py", replace_all(fixed, "product", "power")}, {"test_calc.py", power}},
       {.target = {red_test}, .rules = {.edits_tests = true}}},
      {proved,
       {{"calc.py", replace_all(code, "'wrong'", "sum(undefined)")}},
       {.target = {red_test}, .rules = {.waived_gates = {"lint"}}}},
      {gates, {{"calc.py", with_half}}, {.rules = {.accept = config::Accept::gates}}},
  };
}

TEST(Verifier, GivesEachCode) {
  std::set<VerdictCode> seen;
  for (const auto& cases : {refusals(), reviews(), passes()}) {
    for (const auto& [expected, changes, job, files, set_up] : cases) {
      FakeProject project({{"calc.py", code}, {"test_calc.py", tests}});
      project.files = project.with(files);
      set_up(project);
      const Verdict verdict = project.judge(changes, job).verdict;
      EXPECT_EQ(name_of(verdict.code), name_of(expected)) << verdict.reason;
      seen.insert(verdict.code);
    }
  }
  // These come from elsewhere, and are tested below, or with the scheduler and the landing.
  seen.insert({none, proposed, no_proposals, not_judged, interrupted, held, unreadable, in_place, unfinished, unsuited,
               kills_workers, lane_unavailable, checkout_moved, stopped, opinion});
  EXPECT_EQ(seen.size(), names_of(none).size());
}

TEST(Verifier, StopsAtTheFirstRefusal) {
  FakeProject project({{"calc.py", code}, {"test_calc.py", tests}});
  const verify::Job job{.target = {red_test}};
  project.judge({}, job);
  const int for_the_baseline = project.runs;
  project.judge({{"notes.md", "Done.\n"}}, job);
  EXPECT_EQ(project.runs, for_the_baseline + 1);
}

TEST(Verifier, ATestThatIsFlakyOnTheSnapshotRefusesNothing) {
  FakeProject project({{"calc.py", code}, {"test_calc.py", tests}});
  project.alter_report = [&](const workspace::ProjectFiles&, Report& report) {
    if (report.gate == "test" && project.runs > 3 && project.runs % 2 == 0)
      report.items.back().outcome = Outcome::failed;
  };
  EXPECT_EQ(project.judge({{"calc.py", fixed}}, {.target = {red_test}}).verdict.code, proved);
  EXPECT_EQ(project.env.memory.flaky(), (Flaky{{"test", "test_calc.py::test_mul"}}));
}

TEST(Verifier, WorkInPlaceIsProvedByWhatItTurnedGreen) {
  FakeProject project({{"calc.py", code}, {"test_calc.py", tests}});
  const verify::Job job{.snapshot = {.tree = project.scratch.store(project.with({{"calc.py", fixed}}))}};
  const auto judged = verify::Verifier(project.env, project.context)
                          .judge_in_place(job, project.scratch.store(project.files), Requester::chat);
  EXPECT_EQ(judged.value().verdict.proof, Proof::target);
}

TEST(Verifier, GatesThatCannotRunAreAnErrorExceptInTheChat) {
  FakeProject project({{"calc.py", code}});
  project.alter_report = [](const workspace::ProjectFiles&, Report& report) { time_out(report); };
  const verify::Verifier verifier(project.env, project.context);
  const verify::Job job{.snapshot = {.tree = project.scratch.store({{"calc.py", fixed}})}};
  const workspace::Tree before = project.scratch.store(project.files);
  EXPECT_EQ(verifier.judge_in_place(job, before, Requester::chat).value().verdict.code, not_judged);
  EXPECT_FALSE(verifier.judge_in_place(job, before, Requester::ticket_done));
}

TEST(Proposals, AreAListOfNamedTickets) {
  const ScratchSite scratch;
  for (const auto& [text, expected] :
       {std::pair(R"([{"name": "A"}])", proposed), {"[{}]", no_proposals}, {"[", no_proposals}}) {
    Candidate candidate{.patch = workspace::difference_between({}, scratch.store({{"proposed-tickets.json", text}}))};
    lanes::judge_proposals(scratch.site, candidate);
    EXPECT_EQ(candidate.verdict.code, expected) << text;
  }
}

TEST(Verdict, EachCodePermitsEachRequesterThis) {
  // For a lane, a person, `ticket done` and the chat: verified, unverified, hold or reject.
  const std::map<std::string, std::string> table = {
      {"vvvv", "proved gates proposed"},
      {"huuu", "no-proof weak-proof unaccounted hollow-proof blind-gate uncovered promotion not-judged interrupted"},
      {"huhu",
       "old-tests test-skipped test-gone test-altered test-data test-aware overfit opinion assertion-removed unparsed "
       "settings suppression line-ends unsafe unsandboxed outside code-moved code-removed waiver held"},
      {"hrrr", "no-registry"},
      {"rruu", "empty"},
      {"rrru", "leftover"},
      {"rrrr",
       "forbidden malformed unresolved "
       "unreadable over-limit contract dependencies gate target-red target-gone target-needs-test-change "
       "regression new-finding added-test-fails no-proposals in-place unfinished unsuited kills-workers "
       "lane-unavailable checkout-moved stopped"}};
  std::map<std::string, Strings> got;
  for (const auto name : names_of(none).subspan(1)) {
    std::string permits;
    for (const auto requester : {Requester::lane, Requester::person, Requester::ticket_done, Requester::chat})
      permits += "vuhr"[std::to_underlying(Verdict{enum_named<VerdictCode>(name).value()}.permit(requester))];
    got[permits].emplace_back(name);
  }
  for (const auto& [permits, names] : got) EXPECT_EQ(join(names, " "), table.at(permits));
  EXPECT_EQ(Verdict().decision(), Decision::refused);
}

TEST(Retry, GoesOnOnlyWhileAnotherTryCouldHelp) {
  for (const auto& [requester, codes, tries] : std::vector<std::tuple<Requester, std::vector<VerdictCode>, int>>{
           {Requester::chat, {regression, proved, proved}, 2},
           {Requester::chat, {no_proof, proved, proved}, 1},
           {Requester::lane, {no_proof, held, proved}, 3},
           {Requester::chat, {unfinished, regression, regression, proved}, 3},
           {Requester::lane, {unsuited, proved, proved}, 1}}) {
    int told = 0;
    int last = 0;
    const auto run = [&](int number, const Verdict&) -> Result<Verdict> {
      return Verdict{codes.at((last = number) - 1)};
    };
    const auto verdict =
        verify::try_until_permitted({requester, 3, run}, Context::of([&](const Event&) { ++told; }, {}));
    EXPECT_EQ(std::tuple(last, told, verdict.value().code), std::tuple(tries, tries - 1, codes[tries - 1]));
  }
}

}  // namespace korun::verdict_test
