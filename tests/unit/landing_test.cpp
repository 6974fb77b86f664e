#include "land/landing.hpp"

#include <gmock/gmock.h>

#include "fake_project.hpp"

namespace korun::landing_test {

using Ending = land::Landing::Ending;

const std::string broken = "a = 'wrong'\n\n\n\nb = 'product'\n";
const std::string fixed = replace_all(broken, "wrong", "sum");
const FileMap committed = {{"calc.py", broken}, {"test_calc.py", "def test_add():\n    assert has(\"sum\")\n"}};

// A real checkout, with a ticket in progress whose change is verified.
struct Verified {
  explicit Verified(config::Land destination = config::Land::checkout, const FileMap& change = {{"calc.py", fixed}}) {
    settings.land = destination;
    fill_folder(root, committed);
    write_file(root / ".git/config", "[user]\nname = A\nemail = a@example.com\n[commit]\ngpgSign = false\n",
               Durability::cached)
        .value();
    project.scratch.git({"add", "."});
    project.scratch.git({"commit", "-qm", "Start"});
    write_file(backlog / ".planfile/config.yaml", "prefix: PLF\n", Durability::cached).value();
    write_file(backlog / ".planfile/sprints/current.yaml", "sprint: {tickets: {A: {name: Fix, status: in_progress}}}\n",
               Durability::cached)
        .value();
    stored = land::store_candidate(project.env.site.state, {.candidate = project.judge(change, job)}).value();
    tickets::update_work(store, "A", [&](tickets::Ticket&, tickets::WorkHistory& history) {
      history.attempts.push_back({.outcome = AttemptOutcome::verified, .candidates = {stored.id}});
    }).value();
  }

  land::Landing try_to_land(AttemptOutcome as = AttemptOutcome::landed) {
    return land::land(run_env, store.get("A").value(), job, stored, as, project.context).value();
  }
  std::string code() const { return read_file(root / "calc.py").value(); }
  void commit(const FileMap& changes) const {
    fill_folder(root, project.with(changes));
    project.scratch.git({"add", "."});
    project.scratch.git({"commit", "-qm", "Move on"});
  }

  FakeProject project{committed};
  Path root = project.env.site.repository.root;
  Path backlog = project.scratch.top / "backlog";
  config::Settings settings;
  tickets::Store store{backlog, {}};
  land::Checkout checkout{project.env.site, store, {}};
  land::RunEnv run_env{settings, store, project.env, checkout};
  verify::Job job{.ticket = "A", .title = "Fix", .target = {{"test", Item::Kind::test, "test_calc.py::test_add"}}};
  land::StoredCandidate stored;
};

TEST(Landing, EachDestinationGetsTheChangeAndGivesItBack) {
  for (const config::Land destination : {config::Land::checkout, config::Land::commit, config::Land::branch}) {
    Verified verified(destination);
    const int runs = verified.project.runs;
    ASSERT_EQ(verified.try_to_land().ending, Ending::landed);
    const Receipt receipt = receipt_in(verified.store.get("A").value().outputs.result);
    EXPECT_EQ(verified.project.runs, runs);
    EXPECT_EQ(verified.code(), destination == config::Land::branch ? broken : fixed);
    EXPECT_EQ(receipt.commit.empty(), destination == config::Land::checkout);
    EXPECT_EQ(receipt.branch, destination == config::Land::branch ? "korun/A" : "");
    land::undo_landing(verified.run_env, "A", verified.project.context).value();
    EXPECT_EQ(verified.code(), broken);
    EXPECT_EQ(verified.project.scratch.git({"branch", "--list", "korun/*"}), "");
  }
}

TEST(Landing, OnACheckoutThatHasMovedItIsMergedAndJudgedAgain) {
  for (const auto& [moved, ending] : std::vector<std::pair<FileMap, Ending>>{
           {{{"calc.py", replace_all(broken, "product", "power")}}, Ending::landed},
           {{{"calc.py", broken + "c = 'sum'\n"}}, Ending::not_needed},
           {{{"calc.py", replace_all(broken, "wrong", "worse")}}, Ending::outdated},
           {{{"test_old.py", "def test_old():\n    assert has(\"wrong\")\n"}}, Ending::outdated}}) {
    Verified verified;
    verified.commit(moved);
    const std::string before = verified.code();
    const land::Landing landing = verified.try_to_land();
    EXPECT_EQ(landing.ending, ending) << landing.reason;
    EXPECT_EQ(verified.code(), ending == Ending::landed ? replace_all(before, "wrong", "sum") : before);
  }
}

TEST(Landing, AChangeInReviewLandsOnlyAtAPersonsWord) {
  Verified verified(config::Land::checkout, {{"calc.py", fixed + "import pytest\n"}});
  const land::Landing landing = verified.try_to_land();
  EXPECT_EQ(std::pair(landing.ending, landing.code), std::pair(Ending::held, VerdictCode::test_aware));
  EXPECT_EQ(verified.try_to_land(AttemptOutcome::accepted).ending, Ending::landed);
}

TEST(Landing, AWorkersVerdictOnlyNominatesItsChange) {
  Verified verified(config::Land::checkout, {{"calc.py", broken + "c = 1\n"}});
  verified.stored.candidate.verdict = {VerdictCode::proved};
  verified.stored.candidate.worker = "far";
  const land::Landing landing = verified.try_to_land();
  EXPECT_EQ(std::pair(landing.ending, landing.code), std::pair(Ending::refused, VerdictCode::target_red));
}

TEST(Landing, UncommittedWorkHoldsAChangeThatWouldDiscardIt) {
  Verified verified;
  verified.commit({{"calc.py", replace_all(broken, "wrong", "old")}});
  fill_folder(verified.root, committed);
  const land::Landing landing = verified.try_to_land();
  EXPECT_EQ(std::pair(landing.ending, landing.code), std::pair(Ending::held, VerdictCode::held));
  EXPECT_EQ(verified.code(), broken);
}

TEST(Landing, ATicketThatWasMovedOnIsWithdrawn) {
  Verified verified;
  tickets::update_work(verified.store, "A", [](tickets::Ticket& ticket, tickets::WorkHistory&) {
    ticket.status = tickets::Status::canceled;
  }).value();
  EXPECT_EQ(verified.try_to_land().ending, Ending::withdrawn);
}

}  // namespace korun::landing_test
