#include <gmock/gmock.h>

#include "agent/llm/refusal.hpp"
#include "agent/llm/wire.hpp"

namespace korun {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string chat_url(config::ProviderType type, const std::string& base) {
  const config::ProviderSettings provider{.type = type, .base_url = base};
  return llm::provider_request(provider, llm::wire_of(provider).chat.path).value().url;
}

}  // namespace

TEST(Providers, AddressesMayBeWrittenInSeveralWays) {
  using enum config::ProviderType;
  for (const auto* base : {"h:1", "http://h:1/", "http://h:1/v1", "http://h:1/v1/", "http://h:1/v1/chat/completions"}) {
    EXPECT_EQ(chat_url(openai, base), "http://h:1/v1/chat/completions");
  }
  EXPECT_EQ(chat_url(openai, "https://h/v1beta/openai?v=1"), "https://h/v1beta/openai/chat/completions?v=1");
  EXPECT_EQ(chat_url(ollama, "h"), "http://h:11434/api/chat");
  EXPECT_EQ(chat_url(ollama, ":9"), "http://127.0.0.1:9/api/chat");
  EXPECT_EQ(chat_url(ollama, "https://h/v1/"), "https://h/api/chat");
  for (const auto* base : {"https://h", "https://h/v1/", "https://h/v1/messages"}) {
    EXPECT_EQ(chat_url(anthropic, base), "https://h/v1/messages");
  }
  EXPECT_FALSE(llm::provider_request({.type = openai}, "/models"));
  EXPECT_FALSE(llm::provider_request({.type = openai, .base_url = "file:///tmp/x"}, "/models"));
}

TEST(Providers, OverflowIsRecognisedInEachWording) {
  for (const auto* body : {R"({"error":{"type":"exceed_context_size_error"}})", "maximum context length is 8 tokens",
                           "prompt is longer than the context length", "prompt is too long"}) {
    EXPECT_EQ(llm::ending_of_refusal(body), llm::ChatReply::Ending::overflow) << body;
  }
  EXPECT_EQ(llm::ending_of_refusal("model not found"), std::nullopt);
}

TEST(Providers, AnOverflowMayNameTheWindow) {
  for (const auto* body : {R"({"n_prompt_tokens":9000,"n_ctx":8192})", "maximum context length is 8192 tokens",
                           "request (9000 tokens) exceeds the available context size (8192 tokens)",
                           "prompt is too long: 9000 tokens > 8192 maximum"}) {
    config::ProviderSettings provider;
    llm::note_window(body, provider);
    EXPECT_EQ(provider.window(), 8192) << body;
  }
}

TEST(Providers, EachHostIsAskedToThinkInItsOwnWords) {
  const auto body = [](const char* address, const char* effort) {
    return llm::wire_of(config::ProviderType::openai)
        .chat.body({.base_url = address, .reasoning_effort = effort}, {.think = true, .thinking_tokens = 9});
  };
  EXPECT_EQ(body("https://openrouter.ai/api", "")["reasoning"]["max_tokens"], 9);
  EXPECT_EQ(body("https://api.openai.com", "low")["reasoning_effort"], "low");
  EXPECT_FALSE(body("https://api.openai.com", "").contains("chat_template_kwargs"));
  EXPECT_FALSE(body("https://api.openai.com", "").contains("max_tokens"));
  EXPECT_EQ(body("localhost:8000", "")["chat_template_kwargs"]["enable_thinking"], true);
}

TEST(Providers, RefusalsSayWhetherToAskAgain) {
  const auto fault = [](int status, const char* body) { return llm::error_of_refusal({status, {}, body}, {}).fault; };
  for (int status : {408, 429, 500, 503}) EXPECT_EQ(fault(status, ""), Fault::unavailable) << status;
  for (int status : {307, 400, 401, 402, 404}) EXPECT_EQ(fault(status, ""), Fault::bad_input) << status;
  EXPECT_EQ(fault(429, R"({"error":{"code":"insufficient_quota"}})"), Fault::bad_input);
  EXPECT_EQ(fault(200, R"([{"error":{"code":401}}])"), Fault::bad_input);
}

TEST(Providers, ErrorsHoldNoSecret) {
  const config::ProviderSettings provider{.base_url = "http://me:hunter2@h:1?key=hunter2", .api_key = "hunter2"};
  const auto message = llm::error_of_refusal({401, {}, R"({"error":"bad key hunter2"})"}, provider).message;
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
