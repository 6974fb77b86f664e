#include "journal/trace.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "domain/control.hpp"

namespace korun {
namespace {

// Mostly pieces that look like the DSL's own syntax, or like another type.
std::string awkward_trace_text() {
  static const Strings pieces = {"1",   "007",  "-",   ".",        "e5",     "_",  "true", "false",  "null",
                                 "nan", "\"",   "'",   "\\",       "\n",     "\r", "\t",   " ",      "=",
                                 ";",   "[",    "]",   "{",        "}",      "@",  "a",    "é",      "\u00a0",
                                 "😀",  "\x1b", "\\n", R"('"'"')", "\ufeff", ",",  "[]",   "command"};
  std::string text;
  for (int left = *rc::gen::inRange(0, 5); left > 0; --left) text += *rc::gen::elementOf(pieces);
  return text;
}

Json awkward_value(int depth) {
  const int choice = *rc::gen::resize(100, rc::gen::inRange(0, depth > 0 ? 9 : 7));
  if (choice == 0) return *rc::gen::arbitrary<bool>();
  if (choice == 1) return *rc::gen::arbitrary<std::int64_t>();
  if (choice == 2) return *rc::gen::arbitrary<double>();
  if (choice < 7) return awkward_trace_text();
  Json value = choice == 7 ? Json::array() : Json::object();
  for (int left = *rc::gen::inRange(0, 4); left > 0; --left) {
    const Json inner = awkward_value(depth - 1);
    if (choice == 7) value.push_back(inner);
    if (choice == 8) value[awkward_trace_text()] = inner;
  }
  return value;
}

std::string all_of_record(const journal::TraceRecord& record) {
  return dump_json(
      Json::array({record.time, record.corr, record.session, record.cycle ? Json(*record.cycle) : Json(), record.ticket,
                   record.component, record.actor, record.severity, record.kind, with_sorted_keys(record.data)}));
}

RC_GTEST_PROP(TraceDsl, RecordsReadBackTheSame, ()) {
  std::vector<journal::TraceRecord> records(10);
  std::string text;
  for (auto& record : records) {
    for (auto* each : {&record.time, &record.corr, &record.session, &record.ticket, &record.component, &record.actor,
                       &record.severity, &record.kind})
      *each = awkward_trace_text();
    if (*rc::gen::arbitrary<bool>()) record.kind = *rc::gen::element<std::string>("control.command", "ticket.settled");
    if (*rc::gen::arbitrary<bool>()) record.cycle = *rc::gen::arbitrary<int>();
    for (int left = *rc::gen::inRange(0, 8); left > 0; --left) {
      const std::string key = awkward_trace_text();
      record.data[key] = awkward_value(2);
    }
    text += journal::to_dsl(record) + "\n\n";
  }
  RC_ASSERT(printable(text) == text);
  const auto read = journal::parse_dsl(text, "text");
  RC_ASSERT(read.has_value());
  RC_ASSERT(read->size() == records.size());
  for (std::size_t each = 0; each < records.size(); ++each)
    RC_ASSERT(all_of_record((*read)[each]) == all_of_record(records[each]));
}

TEST(TraceDsl, ReadsJsonWithoutQuotesAsKorusManualShowsIt) {
  const auto read =
      journal::parse_dsl("@- corr=7\r\ncommand args={\"argv\":[\"a b\",\"}\"]} replayable=true\r\n", "text");
  ASSERT_TRUE(read.has_value());
  EXPECT_EQ(dump_json(read->at(0).data), R"({"args":{"argv":["a b","}"]},"replayable":true})");
  EXPECT_EQ(read->at(0).kind, "control.command");
}

TEST(TraceDsl, NamesTheLineOfAMistake) {
  EXPECT_EQ(journal::parse_dsl("@-\nnext\n\n@-\nnext a\n", "f").error().message,
            "f:4: 'a' is not followed by = and a value");
}

TEST(ControlCommand, OnlyTheDesktopNeedsALiveScreen) {
  const Json args = {{"text", "go on"}};
  EXPECT_EQ(control_command(Surface::ide_chat, "chat.send", args)["replayable"], true);
  const Json typing = control_command(Surface::desktop_gui, "type_text", args);
  EXPECT_EQ(typing["replayable"], false);
  EXPECT_EQ(journal::to_path({{.kind = "control.command", .data = typing}}), "OBS command(desktop_gui type_text)");
}

}  // namespace
}  // namespace korun
