#include "tickets/store/store.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "tickets/fields.hpp"
#include "tickets/store/archive.hpp"
#include "tickets/store/transaction.hpp"
#include "tickets/timestamp.hpp"
#include "util/core/hash.hpp"
#include "util/core/time.hpp"
#include "util/formats/yaml.hpp"
#include "util/os/lock.hpp"

namespace korun {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// An initialised project in a scratch folder, whose current sprint holds `text`.
struct ScratchStore {
  explicit ScratchStore(std::string_view text = "") {
    write_file(project / ".planfile/config.yaml", "prefix: PLF\n", Durability::cached).value();
    write_file(sprint, text, Durability::cached).value();
  }
  ~ScratchStore() { remove_tree(project).value(); }

  std::string text() const { return read_file(sprint).value(); }
  Json record(const std::string& id) const {
    const Json root = parse_yaml(text(), "sprint").value();
    return field(field(root.contains("sprint") ? root["sprint"] : root, "tickets"), id);
  }
  tickets::Ticket change(const std::string& id, const std::function<void(tickets::Ticket&)>& edit) const {
    auto changed = store.update(id, [&](tickets::Ticket& ticket) { return edit(ticket), Result<>(); });
    if (!changed) throw std::runtime_error(changed.error().message);
    return *changed;
  }
  tickets::Ticket finish(const std::string& id) const {
    return change(id, [](tickets::Ticket& ticket) { ticket.status = tickets::Status::done; });
  }

  Path project = Path(testing::TempDir()) / ("korun-store-" + random_hex(6));
  Path sprint = project / ".planfile/sprints/current.yaml";
  Path index = project / ".planfile/.koru/index";
  Strings written;
  tickets::Store store{
      project, {.observer = [this](const Effect& effect) { append(written, strings_at(effect.args, "paths")); }}};
};

Strings ids_of(const Result<std::vector<tickets::Ticket>>& tickets) {
  if (!tickets) return {tickets.error().message};
  Strings ids;
  for (const auto& ticket : *tickets) ids.push_back(ticket.id);
  return ids;
}

Json ticket_values(tickets::Ticket ticket) {
  Json values = Json::array();
  for (const auto& each : tickets::fields_of(ticket)) values.push_back(tickets::value_of(each));
  return values;
}

std::string awkward_text() {
  const auto piece = rc::gen::element<std::string>("a", "ż", "😀", " ", "\n", "# ", ": ", "'", "\"", "yes", "1.10",
                                                   "\t", "- ", "\r", "[", "}", ",", "*x", "<<<<<<< ");
  return join(*rc::gen::resize(6, rc::gen::container<Strings>(piece)), "");
}

void edit_at_random(tickets::Ticket& ticket) {
  switch (*rc::gen::resize(100, rc::gen::inRange(0, 8))) {
    case 0:
      ticket.name = awkward_text();
      break;
    case 1:
      ticket.description = awkward_text();
      break;
    case 2:
      ticket.status = *rc::gen::element(tickets::Status::open, tickets::Status::done, tickets::Status::blocked);
      break;
    case 3:
      ticket.outputs.notes.push_back(awkward_text());
      break;
    case 4:
      ticket.labels = *rc::gen::resize(3, rc::gen::container<Strings>(rc::gen::element<std::string>("a", "b", "no")));
      break;
    case 5:
      ticket.source.context = Json::object({{awkward_text(), Json::array({awkward_text(), 1.5, nullptr})}});
      ticket.source.tool = "scan";
      break;
    case 6:
      ticket.execution.last_error = awkward_text();
      ++ticket.execution.attempt;
      ticket.group = awkward_text();
      ticket.inputs.env_keys.push_back(awkward_text());
      break;
    default:
      ticket.outputs.result = *rc::gen::arbitrary<bool>() ? Json::object({{"why", awkward_text()}}) : Json();
  }
}

// Does one random thing to the store, and the same to the list, in which each sprint's tickets are in order.
void operate_at_random(tickets::Transaction& all, std::vector<tickets::Ticket>& model) {
  const auto sprint = *rc::gen::element<std::string>("current", "current", "backlog", "next");
  const auto move_last = [&](tickets::Ticket ticket, const std::string& to) {
    std::erase_if(model, [&](const tickets::Ticket& each) { return each.id == ticket.id; });
    ticket.sprint = to;
    ticket.updated_at = all.get(ticket.id)->updated_at;
    model.push_back(std::move(ticket));
  };
  const int operation = model.empty() ? 0 : *rc::gen::resize(100, rc::gen::inRange(0, 6));
  if (operation == 0) {
    tickets::Ticket ticket{.sprint = sprint};
    edit_at_random(ticket);
    const tickets::Ticket made = all.create({ticket}).value()[0];
    RC_ASSERT(std::ranges::count(model, made.id, &tickets::Ticket::id) == 0);
    std::tie(ticket.id, ticket.created_at) = std::tie(made.id, made.created_at);
    return move_last(ticket, sprint);
  }
  const auto chosen = model.begin() + *rc::gen::resize(100, rc::gen::inRange<std::ptrdiff_t>(0, std::ssize(model)));
  if (operation == 1) {
    all.move(chosen->id, sprint).value();
    if (chosen->sprint != sprint) move_last(*chosen, sprint);
  } else if (operation == 2) {
    all.remove(chosen->id).value();
    model.erase(chosen);
  } else if (operation == 3) {
    tickets::archive_finished(all).value();
    std::vector<tickets::Ticket> finished = model;
    std::erase_if(finished, [](const tickets::Ticket& each) {
      return each.sprint != "current" || !tickets::is_finished(each.status);
    });
    std::ranges::sort(finished, {}, [](const tickets::Ticket& each) { return std::pair(each.updated_at, each.id); });
    for (const auto& ticket : finished) move_last(ticket, "history-" + ticket.updated_at.substr(0, 10));
  } else {
    const tickets::Status before = chosen->status;
    edit_at_random(*chosen);
    chosen->updated_at =
        all.update(chosen->id, [&](tickets::Ticket& stored) { return stored = *chosen, Result<>(); })->updated_at;
    if (tickets::is_archive(chosen->sprint) && before != tickets::Status::open &&
        chosen->status == tickets::Status::open)
      move_last(*chosen, "current");
  }
}

std::string by_sprint(std::vector<tickets::Ticket> tickets) {
  std::ranges::stable_sort(tickets, {}, &tickets::Ticket::sprint);
  Json values = Json::array();
  for (const auto& ticket : tickets) values.push_back(ticket_values(ticket));
  return dump_json(values);
}

constexpr std::string_view edited_by_hand = R"(# żółw's sprint
sprint:
  id: one
  tickets:
    # first
    A-1:
      title: Zażółć   # legacy
      status: Open    # as typed
      labels: [a, b]  # two
      description: short
        # an afterthought
      x_own: {a: 1}

    A-2: {name: flow, outputs: {notes: [], x_out: 2}}
    A-3:
      name: last
      labels:
        - a   # keep
        - b
      description: |
        text
)";

}  // namespace

TEST(Store, UpdateKeepsCommentsAndUnknownKeys) {
  const ScratchStore s(edited_by_hand);
  const tickets::Ticket changed = s.change("A-1", [](tickets::Ticket& ticket) {
    ticket.status = tickets::Status::done;
    ticket.labels.emplace_back("c");
  });
  const std::string added = fmt::format(R"(      updated_at: '{0}'
      history:
      - timestamp: '{0}'
        action: status_change
        source: planfile.store
        changes:
        - labels
        - status
        status: done
        previous_status: open
)",
                                        changed.updated_at);
  const std::string expected = replace_all(replace_all(edited_by_hand, "Open", "done"), "[a, b]", "[a, b, c]");
  EXPECT_EQ(s.text(), replace_all(expected, "{a: 1}\n", "{a: 1}\n" + added));
  EXPECT_THAT(s.written, ElementsAre(s.sprint.string()));
}

RC_GTEST_PROP(Store, UpdateChangesOnlyThatTicketsBytes, (bool crlf)) {
  const std::string before = "\xEF\xBB\xBF" + replace_all(edited_by_hand, "\n", crlf ? "\r\n" : "\n");
  const ScratchStore s(before);
  const std::string id = *rc::gen::element<std::string>("A-1", "A-2");
  const std::string next = id == "A-1" ? "    A-2" : "    A-3";
  s.change(id, edit_at_random);
  s.change(id, edit_at_random);
  const std::string after = s.text();
  RC_ASSERT(after.starts_with(before.substr(0, before.find(id) + 4)));
  RC_ASSERT(after.ends_with(before.substr(before.find(next))));
  for (const auto* kept : {"# legacy", "# as typed", "# two", "# an afterthought", "x_own", "x_out"}) {
    RC_ASSERT(after.contains(kept));
  }
  RC_ASSERT(!crlf || !replace_all(after, "\r\n", "").contains('\n'));
}

RC_GTEST_PROP(Store, AgreesWithAListInMemory, ()) {
  const ScratchStore s(*rc::gen::element<std::string_view>(
      "", edited_by_hand, "{tickets: {A-1: {name: a}}}",
      "tickets:\n  A-1: &t\n    labels: &l [a]\n  A-2: *t\n  A-3: {<<: *t}",
      "sprint:\n  tickets:\n    A-1:\n      description: |\n        x\n  status: active\n",
      "sprint:\n  id: x\ntickets:\n  A-2: {}\n"));
  std::vector<tickets::Ticket> model = s.store.list({}).value();
  for (int step = *rc::gen::inRange(1, 8); step > 0; --step) {
    if (*rc::gen::arbitrary<bool>()) remove_tree(s.index).value();
    const bool abandoned = *rc::gen::element(true, false, false, false, false);
    std::vector<tickets::Ticket> changed = model;
    const auto stored = s.store.transact([&](tickets::Transaction& all) -> Result<> {
      for (int left = *rc::gen::inRange(1, 6); left > 0; --left) operate_at_random(all, changed);
      RC_ASSERT(by_sprint(all.list({.sprint = "all"}).value()) == by_sprint(changed));
      return abandoned ? Result<>(fail("abandoned")) : Result<>();
    });
    RC_ASSERT((stored ? "" : stored.error().message) == (abandoned ? "abandoned" : ""));
    if (!abandoned) model = changed;
    RC_ASSERT(by_sprint(s.store.list({.sprint = "all"}).value()) == by_sprint(model));
    RC_ASSERT(s.store.list_json({.sprint = "all"}).value() ==
              dump_json(s.store.list_records({.sprint = "all"}).value(), 2));
  }
  remove_tree(s.index).value();
  RC_ASSERT(by_sprint(s.store.list({.sprint = "all"}).value()) == by_sprint(model));
}

TEST(Store, GivesInputsWholeAndListsAtAnyDepth) {
  const ScratchStore s("tickets: {A-1: {inputs: {script: x, system_prompt: y}}, A-2: {}}");
  EXPECT_EQ(s.store.inputs_of("A-1").value(), Json({{"script", "x"}, {"system_prompt", "y"}}));
  EXPECT_EQ(s.store.inputs_of("A-2").value(), Json::object());
  EXPECT_EQ("{\n  \"all\": " + s.store.list_json({}, 1).value() + "\n}",
            dump_json(Json::object({{"all", s.store.list_records({}).value()}}), 2));
}

TEST(Store, AMoveReplacesOnlyItsOwnDouble) {
  const ScratchStore s(
      "tickets: {A-1: {name: one, status: done, updated_at: 2020-01-01}, A-2: {name: two, status: done, updated_at: "
      "2020-01-01}}");
  write_file(s.sprint.parent_path() / "history-2020-01-01.yaml", "tickets: {A-1: {name: one}, A-2: {name: other}}")
      .value();
  write_file(s.project / ".planfile/config.yaml", "archive: {retain_terminal_days: 1}\n").value();
  s.store.archive().value();
  EXPECT_THAT(ids_of(s.store.list({.sprint = "all"})), ElementsAre("A-2", "A-1", "A-2"));
  EXPECT_EQ(s.store.get("A-1")->status, tickets::Status::done);
}

TEST(Store, IdsPassAStaleCounterAndEverySprint) {
  const ScratchStore s("tickets: {PLF-007: {name: a}}");
  const Path config = s.project / ".planfile/config.yaml";
  write_file(config, "prefix: PLF\nnext_id: 2  # stale\n").value();
  write_file(s.sprint.parent_path() / "old.yaml", "tickets: {PLF-041: {name: b}}").value();
  EXPECT_EQ(s.store.create({.name = "new"})->id, "PLF-042");
  EXPECT_EQ(read_file(config).value(), "prefix: PLF\nnext_id: 43  # stale\n");
  EXPECT_EQ(s.store.create({.id = "PLF-007"}).error().fault, Fault::conflict);
  EXPECT_EQ(s.store.create({.id = "STARTER-001", .sprint = "next"})->id, "STARTER-001");
}

TEST(Store, ReadyPutsBlockersFirstAndBugsBeforeFeatures) {
  const ScratchStore s(R"(tickets:
  unranked: {priority: someday}
  low: {priority: low}
  later: {created_at: '2027-01-01T10:00:00Z'}
  earlier: {created_at: 2027-01-01 11:00:00 +02:00, priority: medium}
  high: {priority: High}
  bug: {labels: [bug]}
  critical: {priority: critical}
  blocker: {priority: low, execution: {queue: night}}
  waits: {blocked_by: [blocker]}
  orphan: {blocked_by: [missing]}
  freed: {blocked_by: [closed], priority: low, created_at: 2027-01-01}
  closed: {status: closed}
  failed: {status: failed}
  running: {execution: {state: running}}
  human: {labels: ['waiting:legal']}
)");
  EXPECT_THAT(ids_of(s.store.ready("current", "")),
              ElementsAre("blocker", "critical", "bug", "high", "earlier", "later", "freed", "low", "unranked"));
  EXPECT_THAT(ids_of(s.store.ready("all", "night")), ElementsAre("blocker"));
  EXPECT_THAT(ids_of(s.store.ready("backlog", "")), IsEmpty());
  EXPECT_THAT(s.written, IsEmpty());
}

TEST(Store, NeverOverwritesAFileItCannotRead) {
  for (const std::string_view broken :
       {"tickets:\n  A-1: {}\n  A-1: {}\n", "tickets:\n  A-1: {}\n<<<<<<< ours\n", "tickets:\n  A-1: {}\n  A-2: text\n",
        "tickets:\n  A-1: {}\nA-2: {id: A-2}\n", "tickets:\n  A-1: {}\n  A-2:\n    A-3: {name: x}\n",
        "tickets:\n  A-1: {}\nTickets: {A-2: {name: x}}\n", "sprint: {tickets: {A-1: {}}}\ntickets:\n  A-1: {}\n"}) {
    const ScratchStore s(broken);
    EXPECT_THAT(s.store.create({.name = "new"}).error().message, HasSubstr("current.yaml:3: "));
    EXPECT_THAT([&] { s.finish("A-1"); }, testing::ThrowsMessage<std::runtime_error>(HasSubstr("current.yaml:3: ")));
    EXPECT_EQ(s.text(), broken);
  }
}

TEST(Store, RefusedEditsLeaveTheFileAlone) {
  const ScratchStore s(edited_by_hand);
  Json deep = 1;
  for (int level = 0; level < 96; ++level) deep = Json::array({deep});
  EXPECT_FALSE(
      s.store.update("A-3", [](tickets::Ticket& ticket) -> Result<> { return ticket.name = "x", fail("no"); }));
  EXPECT_ANY_THROW(s.change("A-3", [](tickets::Ticket& ticket) { ticket.sprint = "other"; }));
  EXPECT_ANY_THROW(s.change("A-3", [&](tickets::Ticket& ticket) { ticket.outputs.result = deep; }));
  EXPECT_ANY_THROW(s.change("A-3", [](tickets::Ticket& ticket) { ticket.source.context = "text"; }));
  EXPECT_EQ(s.store.get("A-9").error().fault, Fault::missing);
  EXPECT_EQ(s.text(), edited_by_hand);
}

TEST(Store, AnEditorsSaveDuringAnUpdateWins) {
  const ScratchStore s(edited_by_hand);
  const auto result = s.store.update("A-1", [&](tickets::Ticket&) { return write_file(s.sprint, "tickets: {}\n"); });
  EXPECT_EQ(result.error().fault, Fault::conflict);
  EXPECT_EQ(s.text(), "tickets: {}\n");
}

TEST(Store, KeepsTheLast200HistoryEntries) {
  Json history = Json::array();
  for (int number = 0; number < 200; ++number) history.push_back({{"number", number}});
  const ScratchStore s(emit_yaml({{"tickets", {{"A-1", {{"history", history}}}}}}));
  s.finish("A-1");
  s.finish("A-1");
  history = s.record("A-1")["history"];
  ASSERT_EQ(history.size(), 200);
  EXPECT_EQ(history.front()["number"], 1);
  EXPECT_EQ(history.back()["status"], "done");
}

TEST(Store, InvalidUtf8IsStoredAsReplacementCharacters) {
  const ScratchStore s;
  EXPECT_EQ(s.store.create({.name = "a\xff"})->name, "a\uFFFD");
  EXPECT_EQ(
      s.change("PLF-001", [](tickets::Ticket& ticket) { ticket.outputs.result = {{"k\xff", "\xc3"}}; }).outputs.result,
      Json({{"k\uFFFD", "\uFFFD"}}));
}

TEST(Store, InitialiseWritesOnlyWhatIsMissing) {
  const ScratchStore s(edited_by_hand);
  remove_tree(s.project / ".planfile/config.yaml").value();
  EXPECT_FALSE(s.store.initialised());
  for (const auto* sprint : {"current", "backlog", "backlog"}) s.store.initialise(sprint).value();
  EXPECT_TRUE(s.store.initialised());
  EXPECT_THAT(s.written, ElementsAre(HasSubstr("config.yaml"), HasSubstr("backlog.yaml")));
  EXPECT_EQ(s.text(), edited_by_hand);
}

TEST(Store, OfTwoTicketsWithOneIdOnlyTheFirstIsReady) {
  const ScratchStore s("tickets: {A-1: {status: done}}");
  write_file(s.sprint.parent_path() / "backlog.yaml", "tickets: {A-1: {}}").value();
  EXPECT_THAT(ids_of(s.store.list({.sprint = "all"})), ElementsAre("A-1", "A-1"));
  EXPECT_THAT(ids_of(s.store.ready("all", "")), IsEmpty());
}

TEST(Store, AWriteClearsWhatAKilledWriterLeft) {
  const ScratchStore s(edited_by_hand);
  const Path folder = s.sprint.parent_path();
  for (const auto* name : {".current.yaml.0123abcd.tmp", ".current.yaml.swp"}) write_file(folder / name, "x").value();
  s.finish("A-1");
  EXPECT_THAT(names_in(folder), ElementsAre(".current.yaml.swp", "current.yaml"));
}

TEST(Timestamps, AreMadeUniformUnlessAmbiguous) {
  for (const auto* text : {"2027-01-31T08:00:00Z", "2027-1-31 8:00", "2027-01-30t23:30:00.000-08:30",
                           "2027/01/31 08:00 UTC", "31.01.2027 08:00", "31/01/2027 08:00", "1/31/2027 8:00 AM",
                           "31 Jan 2027 08:00", "January 31, 2027 10:00 +0200", "Sun, 31 Jan 2027 08:00:00 GMT"}) {
    EXPECT_EQ(tickets::uniform_time(text), "2027-01-31T08:00:00.000000Z") << text;
  }
  EXPECT_EQ(tickets::uniform_time("2027-01-31 12:05:01.1234567 am"), "2027-01-31T00:05:01.123456Z");
  for (const auto* text : {"01/02/2027", "2027-02-30", "2027-01-31 25:00", "1 Foo 2027", "soon"})
    EXPECT_EQ(tickets::uniform_time(text), text);
}

TEST(Store, WritesStayInsideTheStore) {
  const ScratchStore s("tickets: {A-1: {}}\n");
  for (const auto* name : {"../x", "/tmp/x", "", ".", "all"}) EXPECT_FALSE(s.store.create({.sprint = name})) << name;
  for (const auto* name : {".store.lock", "config.yaml", "sprints/current.yaml", "sprints"}) {
    const Path inside = s.project / ".planfile" / name;
    std::filesystem::rename(inside, s.project / "outside");
    std::filesystem::create_symlink(s.project / "outside", inside);
    EXPECT_THAT(s.store.create({.name = "new"}).error().message, HasSubstr("symbolic link")) << name;
    std::filesystem::remove(inside);
    std::filesystem::rename(s.project / "outside", inside);
  }
  EXPECT_EQ(s.text(), "tickets: {A-1: {}}\n");
}

TEST(Store, DryRunWritesNothing) {
  const ScratchStore s(edited_by_hand);
  EXPECT_EQ(s.store.dry().create({.name = "new"})->id, "PLF-001");
  EXPECT_EQ(s.store.dry().update("A-3", [](tickets::Ticket& ticket) { return ticket.name = "x", Result<>(); })->name,
            "x");
  EXPECT_THAT(names_in(s.project / ".planfile"), ElementsAre("config.yaml", "sprints"));
  EXPECT_EQ(s.text(), edited_by_hand);
  EXPECT_THAT(s.written, IsEmpty());
}

TEST(Store, WaitsForPlanfilesLockUntilStopped) {
  const ScratchStore s;
  const auto held = FileLock::acquire(s.project / ".planfile/.store.lock");
  const std::stop_source stop;
  stop.request_stop();
  EXPECT_EQ(tickets::Store(s.project, {.stop = stop.get_token()}).create({.name = "new"}).error().fault,
            Fault::cancelled);
}

TEST(Store, OneOfSixteenClaimsWins) {
  const ScratchStore s("tickets:\n  A-1: {}\n");
  std::atomic<int> winners = 0;
  const auto claim = [](tickets::Ticket& ticket) -> Result<> {
    if (ticket.status != tickets::Status::open) return fail(Fault::conflict, "taken");
    ticket.status = tickets::Status::in_progress;
    return {};
  };
  std::vector<std::jthread> claimers;
  claimers.reserve(16);
  for (int each = 0; each < 16; ++each) claimers.emplace_back([&] { winners += s.store.update("A-1", claim) ? 1 : 0; });
  claimers.clear();
  EXPECT_EQ(winners, 1);
}

TEST(Store, AcknowledgedWritesSurviveKilledWriters) {
  const ScratchStore s;
  const Path acknowledged = s.project / "acknowledged";
  std::vector<pid_t> writers;
  for (int each = 0; each < 10; ++each) {
    const pid_t writer = fork();
    ASSERT_GE(writer, 0);
    for (int turn = 0; writer == 0 && turn < 15; ++turn) {
      const auto made = s.store.create({.name = fmt::format("{} {}", each, turn)});
      if (!made || !write_file(acknowledged / made->name, made->id, Durability::cached)) _exit(1);
    }
    if (writer == 0) _exit(0);
    writers.push_back(writer);
  }
  for (std::size_t each = 0; each < 3; ++each) {
    sleep_for(Duration(30), {});
    kill(writers[each], SIGKILL);
    EXPECT_TRUE(s.store.list({}));
  }
  for (const pid_t writer : writers) waitpid(writer, nullptr, 0);
  Strings names = names_in(acknowledged);
  std::erase_if(names, [](const std::string& name) { return name.starts_with('.'); });
  EXPECT_GE(names.size(), 7 * 15);
  remove_tree(s.index).value();
  for (const auto& name : names) EXPECT_EQ(s.store.get(read_file(acknowledged / name).value()).value().name, name);
}

}  // namespace korun
