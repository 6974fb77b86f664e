#include "tickets/store/sprint_merge.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "tickets/store/value_merge.hpp"
#include "util/formats/yaml.hpp"

namespace korun {
namespace {

TEST(ValueMerge, TakesEachSidesChanges) {
  struct Row {
    const char *base, *ours, *theirs, *merged;
    bool clashes = false;
  };
  for (const auto& [base, ours, theirs, merged, clashes] :
       std::vector<Row>{{"{a: 1, b: 1}", "{a: 2, b: 1}", "{a: 1, b: 2}", "{a: 2, b: 2}"},
                        {"{a: 1, b: 1}", "{b: 1}", "{a: 1, b: 1, c: 1}", "{b: 1, c: 1}"},
                        {"{a: 1}", "{a: 2}", "{a: 3}", "{a: 3}", true},
                        {"{a: 1}", "{a: 2}", "{}", "{}", true},
                        {"{next_id: 1}", "{next_id: 9}", "{next_id: 4}", "{next_id: 9}"},
                        {"[a, b]", "[b, c]", "[a, b, d]", "[b, c, d]"},
                        {"[a]", "[a, b, c]", "[a, b]", "[a, b, c]"},
                        {"[ok]", "[ok, run]", "[ok, ok]", "[ok, run, ok]"}}) {
    const auto read = [](const char* text) { return parse_yaml(text, "").value(); };
    bool clashed = false;
    EXPECT_EQ(with_sorted_keys(tickets::merge_values(read(base), read(ours), read(theirs), clashed)), read(merged))
        << ours;
    EXPECT_EQ(clashed, clashes) << ours;
  }
}

tickets::Sprint sprint_of(const Json& tickets) {
  tickets::Sprint sprint{.name = "current", .text = emit_yaml({{"sprint", {{"tickets", tickets}}}})};
  tickets::parse_sprint(sprint).value();
  return sprint;
}

// Each new ticket waits for the one before it, and has a name that no other has.
Json with_new_tickets(Json tickets, const std::string& side, int count) {
  for (int made = 0; made < count; ++made) {
    const std::size_t number = tickets.size() + 1;
    Json ticket = {{"name", fmt::format("{}{}", side, made)},
                   {"created_at", fmt::format("2026-01-0{}T00:00:{:02}Z", side.size(), made)}};
    if (made > 0) ticket["blocked_by"] = Strings{fmt::format("PLF-{:03}", number - 1)};
    tickets[fmt::format("PLF-{:03}", number)] = ticket;
  }
  return tickets;
}

RC_GTEST_PROP(SprintMerge, KeepsEveryTicketAndLinkOfBothClones, ()) {
  const auto some = rc::gen::inRange(0, 5);
  const Json base = with_new_tickets(Json::object(), "old", *some + 1);
  Json ours = with_new_tickets(base, "ours", *some);
  Json theirs = with_new_tickets(base, "theirs", *some);
  ours["PLF-001"]["status"] = "done";
  theirs["PLF-001"]["priority"] = "high";
  tickets::Sprint sprint = sprint_of(theirs);
  RC_ASSERT(tickets::merge_sprint(tickets::SprintRecords::of(sprint_of(base)).value(),
                                  tickets::SprintRecords::of(sprint_of(ours)).value(), sprint, 1)
                .value());
  const Json merged = parse_yaml(sprint.text, "").value()["sprint"]["tickets"];
  RC_ASSERT(merged.size() == ours.size() + theirs.size() - base.size());
  RC_ASSERT(text_at(merged["PLF-001"], "status") + text_at(merged["PLF-001"], "priority") == "donehigh");
  const auto blockers_by_name = [](const Json& tickets) {
    std::map<std::string, std::string> names;
    for (const auto& ticket : tickets) {
      const Strings ids = strings_at(ticket, "blocked_by");
      names[text_at(ticket, "name")] = ids.empty() ? "" : text_at(field(tickets, ids[0]), "name");
    }
    return names;
  };
  auto expected = blockers_by_name(ours);
  expected.merge(blockers_by_name(theirs));
  RC_ASSERT(blockers_by_name(merged) == expected);
  for (const auto& [id, ticket] : theirs.items()) RC_ASSERT(text_at(merged[id], "name") == text_at(ticket, "name"));
}

}  // namespace
}  // namespace korun
