#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "agent/llm/stream.hpp"

namespace korun {
namespace {

const std::vector<llm::ToolSpec> leak_tools{
    {"grep", "", Json::parse(R"({"properties":{"pattern":{"type":"string"},"limit":{"type":"integer"}}})")},
    {"write_file"}};

struct Heard {
  llm::ChatReply reply;
  std::string shown;
};

// Streams `text` in pieces of at most `longest` bytes, whose sizes are random inside a property.
Heard heard(std::string_view text, std::size_t longest = 0, const char* reason = "stop") {
  std::string shown;
  const llm::ChatRequest request{.callable = leak_tools, .on_text = [&](std::string_view piece) { shown += piece; }};
  llm::ReplyStream stream(llm::wire_of(config::ProviderType::ollama), request);
  while (!text.empty()) {
    const auto piece = text.substr(0, longest == 0 ? 1 : *rc::gen::inRange<std::size_t>(1, longest));
    stream.feed(dump_json({{"message", {{"content", piece}}}}) + "\n");
    text.remove_prefix(piece.size());
  }
  stream.feed(dump_json({{"done", true}, {"done_reason", reason}}));
  llm::ChatReply reply = stream.finish().value();
  return {reply, shown};
}

const std::string json_form = R"({"name": "grep", "arguments": {"pattern": "a}\"b", "limit": 3}})";
const std::string bare_arguments = R"({"pattern":"a}\"b","limit":3})";
const std::string xml_form =
    "<function=grep>\n<parameter=pattern>\na}\"b\n</parameter>\n<parameter=limit>\n3\n</parameter>\n</function>";
const std::string glm_form =
    "<tool_call>grep\n<arg_key>pattern</arg_key>\n<arg_value>a}\"b</arg_value>\n<arg_key>limit</arg_key>\n"
    "<arg_value>3</arg_value>\n</tool_call>";
const Strings leaked_forms{
    json_form,
    "<tool_call>\n" + json_form + "\n</tool_call>",
    "```json\n[" + json_form + "]\n```\nIt printed 3.",
    R"({"name":"grep","arguments":"{\"pattern\":\"a}\\\"b\",\"limit\":3}"})",
    R"({"arguments":)" + bare_arguments + R"(,"name":"grep"})",
    R"({"type":"function","function":)" + json_form + "}",
    R"({'name': 'grep', 'arguments': {'pattern': 'a}"b', 'limit': 3,}})",
    xml_form,
    "<tool_call>\n" + xml_form + "\n</tool_call>",
    "[TOOL_CALLS][" + json_form + "]",
    "[TOOL_CALLS]grep[ARGS]" + bare_arguments,
    R"(<|python_tag|>{"name":"grep","parameters":)" + bare_arguments + "}",
    "<function=grep>" + bare_arguments + "</function>",
    R"([grep(pattern='a}"b', limit=3)])",
    R"(<|tool_call_start|>[grep(pattern="a}\"b", limit=3)]<|tool_call_end|>)",
    "<|channel|>commentary to=functions.grep <|constrain|>json<|message|>" + bare_arguments + "<|call|>",
    "<|start|>assistant to=functions.grep<|channel|>commentary json<|message|>" + bare_arguments + "<|call|>",
    glm_form,
    R"(<|tool_call>call:grep{pattern:<|"|>a}"b<|"|>,limit:3}<tool_call|>)",
    "[TOOL_REQUEST]" + json_form + "[END_TOOL_REQUEST]"};

}  // namespace

RC_GTEST_PROP(LeakedCalls, EveryFormIsRecoveredAndKeptFromTheProseHoweverItIsSplit, ()) {
  const auto thinking = *rc::gen::elementOf(Strings{"", "<think>" + json_form + "</think>\n", "[THINK]hm[/THINK]",
                                                    "<|channel|>analysis<|message|>hm<|end|>"});
  const auto prose = *rc::gen::elementOf(Strings{"", "Let me look.", "If a[0] < b, use `c`."});
  const std::vector<llm::ToolCall> expected{{"", "grep", Json::parse(bare_arguments)}};
  for (const auto& form : leaked_forms) {
    RC_LOG() << form << '\n';
    const auto [reply, shown] = heard(fmt::format("{}{}\n{}", thinking, prose, form), 60);
    RC_ASSERT(reply.calls == expected);
    RC_ASSERT(reply.text == prose);
    RC_ASSERT(shown == prose);
  }
}

TEST(LeakedCalls, NoFormIsCompletedWhenItStopsInsideItsArguments) {
  for (const auto& form : leaked_forms) {
    if (form.starts_with(R"({"arguments")")) continue;  // it has not named a tool by then
    const llm::ChatReply reply = heard(form.substr(0, form.find("limit"))).reply;
    EXPECT_TRUE(reply.calls.empty()) << form;
    EXPECT_EQ(reply.ending, llm::ChatReply::Ending::garbled) << form;
  }
}

TEST(LeakedCalls, SeveralCallsKeepTheirOrder) {
  for (const auto* text :
       {"[grep(limit=1), grep(limit=2)]", R"([TOOL_CALLS]grep[ARGS]{"limit":1}[TOOL_CALLS]grep[ARGS]{"limit":2})"}) {
    const auto calls = heard(text).reply.calls;
    ASSERT_EQ(calls.size(), 2) << text;
    EXPECT_EQ(calls[1].arguments["limit"], 2);
  }
}

TEST(LeakedCalls, RawLineBreaksAndStrayBackslashesAreKept) {
  const auto calls = heard("{\"name\":\"grep\",\"arguments\":{\"pattern\":\"a\n\t\\d\"}}").reply.calls;
  EXPECT_EQ(text_at(calls.at(0).arguments, "pattern"), "a\n\t\\d");
}

TEST(LeakedCalls, PlainKeysAreReadOnlyWhenTheirEndIsClear) {
  const auto [reply, shown] = heard("write_file\npath: a.txt\ncontent: hi\n  there");
  EXPECT_EQ(reply.calls.at(0).arguments, Json({{"path", "a.txt"}, {"content", "hi\n  there"}}));
  EXPECT_EQ(shown, "");
  EXPECT_EQ(heard("write_file\npath: a\ncontent: |\n  hi").reply.ending, llm::ChatReply::Ending::garbled);
}

TEST(LeakedCalls, OrdinaryTextIsShownWholeAndCallsNothing) {
  for (const auto* text : {R"(I set {"name": "demo", "version": "2"} in package.json.)", "Use [len(x) for x in y].",
                           "```python\nprint({1: 2})\n```", R"({"type": "module")", "write_file\nis a tool."}) {
    const auto [reply, shown] = heard(text);
    EXPECT_TRUE(reply.calls.empty()) << text;
    EXPECT_EQ(reply.ending, llm::ChatReply::Ending::complete) << text;
    EXPECT_EQ(shown, text);
  }
}

TEST(LeakedCalls, ThinkingAndCutOffRepliesCallNothing) {
  EXPECT_EQ(heard("<think>" + json_form + "</think>\nDone.").reply.text, "Done.");
  EXPECT_EQ(heard(json_form + "\n</think>\nDone.").reply.text, "Done.");
  EXPECT_EQ(heard("<|channel|>analysis<|message|>hm<|end|><|start|>assistant<|channel|>final<|message|>Done.").shown,
            "Done.");
  EXPECT_TRUE(heard(json_form, 0, "length").reply.calls.empty());
}

}  // namespace korun
