#include <gmock/gmock.h>

#include "llm/leaked_calls.hpp"
#include "llm/refusal.hpp"
#include "llm/wire.hpp"
#include "tools/registry.hpp"

namespace korun {
namespace {

using testing::HasSubstr;
using testing::Not;

ChatReply recovered(const std::string& text, ChatReply::Ending ending = ChatReply::Ending::complete) {
  ChatReply reply{.text = text, .ending = ending};
  recover_leaked_calls(reply, tool_specs());
  return reply;
}

std::string chat_url(ProviderSettings::Type type, const std::string& base) {
  const ProviderSettings provider{.type = type, .base_url = base};
  return provider_request(provider, wire_of(provider).chat_path).value().url;
}

}  // namespace

TEST(LeakedCalls, CommonFormsAreRecovered) {
  const std::string call = R"({"name": "grep", "arguments": {"pattern": "a}\"b"}})";
  for (const std::string& form :
       Strings{call, "<tool_call>\n" + call + "\n</tool_call>", "<tool_call>[" + call + "]</tool_call>",
               "```json\n" + call + "\n```\nIt printed 3.", "[TOOL_CALLS][" + call + "]",
               "[TOOL_REQUEST]" + call + "[END_TOOL_REQUEST]",
               R"(<|python_tag|>{"name":"grep","parameters":{"pattern":"a}\"b"}})",
               R"({"name":"grep","arguments":"{\"pattern\":\"a}\\\"b\"}"})",
               "<tool_call>\n<function=grep>\n<parameter=pattern>\na}\"b\n</parameter>\n</function>\n</tool_call>"}) {
    const ChatReply reply = recovered("Let me look.\n" + form);
    ASSERT_EQ(reply.calls.size(), 1) << form;
    EXPECT_EQ(reply.calls[0].name, "grep");
    EXPECT_EQ(reply.calls[0].arguments, Json({{"pattern", "a}\"b"}})) << form;
    EXPECT_EQ(reply.text, "Let me look.") << form;
  }
}

TEST(LeakedCalls, RawLineBreaksInAStringAreKept) {
  const auto reply = recovered("{\"name\":\"bash\",\"arguments\":{\"command\":\"a\n\tb\"}}");
  EXPECT_EQ(text_at(reply.calls.at(0).arguments, "command"), "a\n\tb");
}

TEST(LeakedCalls, AnUnreadableCallIsNeitherRunNorTakenForAnEnding) {
  for (const auto* text : {R"({"name":"bash","arguments":{"command":"rm a)", "<tool_call>bash(ls)</tool_call>",
                           "{'name': 'bash', 'arguments': {}}", "[TOOL_CALLS]bash[ARGS]{"}) {
    EXPECT_TRUE(recovered(text).calls.empty()) << text;
    EXPECT_EQ(recovered(text).ending, ChatReply::Ending::garbled) << text;
  }
}

TEST(LeakedCalls, OtherJsonThinkingAndCutOffRepliesCallNothing) {
  const std::string call = R"({"name":"bash","arguments":{"command":"ls"}})";
  const std::string prose = R"(I set {"name": "demo", "version": "2"} in package.json.)";
  EXPECT_TRUE(recovered(prose) == ChatReply{.text = prose});
  EXPECT_TRUE(recovered("<think>" + call + "</think>\nDone.") == (ChatReply{.text = "Done.", .thinking = call}));
  EXPECT_TRUE(recovered(call, ChatReply::Ending::cut_off).calls.empty());
}

TEST(Providers, AddressesMayBeWrittenInSeveralWays) {
  using enum ProviderSettings::Type;
  for (const auto* base : {"h:1", "http://h:1/", "http://h:1/v1", "http://h:1/v1/", "http://h:1/v1/chat/completions"}) {
    EXPECT_EQ(chat_url(openai, base), "http://h:1/v1/chat/completions");
  }
  EXPECT_EQ(chat_url(openai, "https://h/v1beta/openai?v=1"), "https://h/v1beta/openai/chat/completions?v=1");
  EXPECT_EQ(chat_url(ollama, "h"), "http://h:11434/api/chat");
  EXPECT_EQ(chat_url(ollama, ":9"), "http://127.0.0.1:9/api/chat");
  EXPECT_EQ(chat_url(ollama, "https://h/v1/"), "https://h/api/chat");
  EXPECT_FALSE(provider_request({.type = openai}, "/models"));
  EXPECT_FALSE(provider_request({.type = openai, .base_url = "file:///tmp/x"}, "/models"));
}

TEST(Providers, OverflowIsRecognisedInEachWording) {
  for (const auto* body : {R"({"error":{"type":"exceed_context_size_error"}})", "maximum context length is 8 tokens",
                           "prompt is longer than the context length", "prompt is too long"}) {
    EXPECT_EQ(ending_of_refusal(body), ChatReply::Ending::overflow) << body;
  }
  EXPECT_EQ(ending_of_refusal("model not found"), std::nullopt);
}

TEST(Providers, RefusalsSayWhetherToAskAgain) {
  const auto fault = [](int status, const char* body) { return error_of_refusal({status, {}, body}, {}).fault; };
  for (int status : {408, 429, 500, 503}) EXPECT_EQ(fault(status, ""), Fault::unavailable) << status;
  for (int status : {307, 400, 401, 402, 404}) EXPECT_EQ(fault(status, ""), Fault::bad_input) << status;
  EXPECT_EQ(fault(429, R"({"error":{"code":"insufficient_quota"}})"), Fault::bad_input);
  EXPECT_EQ(fault(200, R"([{"error":{"code":401}}])"), Fault::bad_input);
}

TEST(Providers, ErrorsHoldNoSecret) {
  const ProviderSettings provider{.base_url = "http://me:hunter2@h:1?key=hunter2", .api_key = "hunter2"};
  const auto message = error_of_refusal({401, {}, R"({"error":"bad key hunter2"})"}, provider).message;
  EXPECT_THAT(message, testing::AllOf(HasSubstr("bad key <redacted>"), HasSubstr("h:1"), Not(HasSubstr("hunter2"))));
}

TEST(Http, LoopbackIsToldByTheWholeHost) {
  for (const auto* near : {"localhost", "127.0.0.2:1", "http://[::1]:1"}) EXPECT_TRUE(Url::parse(near)->is_loopback());
  for (const auto* far : {"127.0.0.1.test", "localhost@a.test"}) EXPECT_FALSE(Url::parse(far)->is_loopback());
}

TEST(Http, RetryAfterIsSecondsOrADate) {
  EXPECT_EQ(parse_retry_after("7"), std::chrono::seconds(7));
  EXPECT_EQ(parse_retry_after("Sun, 06 Nov 1994 08:49:37 GMT"), Duration(0));
  EXPECT_GT(parse_retry_after("Fri, 01 Jan 2100 00:00:00 GMT"), std::chrono::hours(1));
  EXPECT_EQ(parse_retry_after(""), std::nullopt);
}

}  // namespace korun
