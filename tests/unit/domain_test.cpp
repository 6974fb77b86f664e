#include <gmock/gmock.h>

#include "domain/event_codec.hpp"
#include "domain/receipt.hpp"

namespace korun::domain_test {

template <class... Each>
std::vector<Event> one_of_each(const std::variant<Each...>*) {
  return {Event{Each()}...};
}

TEST(Events, EachKindHasItsOwnNameAndReadsBack) {
  auto all = one_of_each(static_cast<events::Any*>(nullptr));
  all.push_back({events::ChatRemark{{{Tone::bad, "a"}}}});
  all.push_back({events::AttemptEnded{"lane", AttemptOutcome::refused, VerdictCode::in_place, "why"}});
  all.push_back({events::Progress{"a", 0, "explore"}});
  for (const Event& event : all) {
    const Event again{event_data_from_json(kind_of(event), event_data_to_json(event)).value()};
    EXPECT_EQ(again.data.index(), event.data.index()) << kind_of(event);
    EXPECT_EQ(event_data_to_json(again), event_data_to_json(event));
  }
  EXPECT_FALSE(event_data_from_json("agent.unknown", Json::object()));
}

TEST(Events, AValueOfTheWrongTypeIsLeftOut) {
  const Event event{event_data_from_json("agent.usage", {{"input", "many"}, {"output", -1}, {"cost", 0.5}}).value()};
  const auto& usage = *event.as<events::AgentUsage>();
  EXPECT_EQ(std::tuple(usage.input, usage.output, usage.cost), std::tuple(0, 0, 0.5));
}

TEST(Events, AreMaskedAtEveryDepth) {
  Secrets secrets;
  secrets.add("s3cr3t-v4lue");
  for (Event event :
       {Event{events::GatesRun{{{.summary = "s3cr3t-v4lue"}}}}, Event{events::ToolAnswered{.text = "s3cr3t-v4lue"}},
        Event{events::TicketSettled{.result = {{"files", {"s3cr3t-v4lue"}}}}}}) {
    mask_secrets(event, secrets);
    EXPECT_THAT(dump_json(event_data_to_json(event)), testing::Not(testing::HasSubstr("s3cr3t")));
  }
}

TEST(Receipts, AStoredOneReadsBackWhole) {
  const Json stored = Json::parse(R"({"version": 1, "verdict": "review", "reason": "why", "proof": "own-test",
    "trees": {"snapshot": "a", "candidate": "b"}, "gates": {"test": {"snapshot": "1 failed", "candidate": "1 passed"}},
    "files": ["a.py"], "lane": "l", "candidate": "c", "model": "m", "worker": "w", "install": ["i"], "waived": ["g"],
    "accepted": true, "note": "n", "commit": "d", "branch": "e", "batch": 2, "seconds": 1.5, "tokens": 3, "cost": 0.25})");
  EXPECT_EQ(receipt_to_json(receipt_in(stored)), stored);
  EXPECT_EQ(receipt_in({{"reason", "a script's own"}}).reason, "");
}

TEST(Candidates, ACodeThatIsNotKnownIsARefusal) {
  EXPECT_EQ(candidate_from_json({{"verdict", "done"}, {"code", "trust-me"}}).verdict.decision(), Decision::refused);
}

}  // namespace korun::domain_test
