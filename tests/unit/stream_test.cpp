#include "agent/llm/stream.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace korun {
namespace {

std::string event_of(const Json& choice) { return "data: " + dump_json({{"choices", {choice}}}) + "\n\n"; }
std::string fragment_of(const Json& fragment) { return event_of({{"delta", {{"tool_calls", {fragment}}}}}); }
std::string finish_of(const char* reason) { return event_of({{"finish_reason", reason}}); }

const llm::ChatRequest plain_request;

std::optional<llm::ChatReply> reply_from(const llm::WireFormat& wire, std::string_view bytes) {
  llm::ReplyStream stream(wire, plain_request);
  stream.feed(bytes);
  return stream.finish();
}

Strings random_pieces(std::string_view bytes) {
  Strings pieces;
  while (!bytes.empty()) {
    pieces.emplace_back(bytes.substr(0, *rc::gen::inRange<std::size_t>(1, 40)));
    bytes.remove_prefix(pieces.back().size());
  }
  return pieces;
}

std::optional<llm::ChatReply> reply_from_pieces(const llm::WireFormat& wire, std::string_view bytes) {
  llm::ReplyStream stream(wire, plain_request);
  for (const auto& piece : random_pieces(bytes)) stream.feed(piece);
  return stream.finish();
}

std::string awkward_stream_text() {
  return join(*rc::gen::container<Strings>(rc::gen::elementOf(Strings{"a", "ż", "\n", "\r", "\"", "\\", "data:", "{"})),
              "");
}

}  // namespace

RC_GTEST_PROP(Stream, OpenAiReplySurvivesAnySplit, ()) {
  const llm::ChatReply sent{
      .text = "a" + awkward_stream_text(),
      .calls = {{"a", "grep", {{"pattern", awkward_stream_text()}}}, {"b", "bash", {{"command", "ls"}}}},
      .input_tokens = 9,
      .output_tokens = 4};
  std::string bytes = ": keep-alive\n\n" + event_of({{"delta", {{"content", sent.text}}}});
  for (int index : {0, 1}) {
    const llm::ToolCall& call = sent.calls[index];
    bytes += fragment_of({{"index", index}, {"id", call.id}, {"function", {{"name", call.name}}}});
  }
  for (int index : {1, 0}) {
    for (const auto& piece : random_pieces(dump_json(sent.calls[index].arguments))) {
      bytes += fragment_of({{"index", index}, {"function", {{"arguments", piece}}}});
    }
  }
  bytes += finish_of("tool_calls") + R"(data:{"choices":[],"usage":{"prompt_tokens":9,"completion_tokens":4}})";
  bytes += "\n\ndata: [DONE]\n\n";
  if (*rc::gen::arbitrary<bool>()) bytes = replace_all(bytes, "\n", "\r\n");
  RC_ASSERT(reply_from_pieces(llm::wire_of(config::ProviderType::openai), bytes) == sent);
}

RC_GTEST_PROP(Stream, OllamaReplySurvivesAnySplit, ()) {
  const llm::ChatReply sent{
      "a" + awkward_stream_text(), "hm", {{"", "grep", {{"pattern", awkward_stream_text()}}}}, {}, 9, 4};
  const Json call{{"function", {{"name", "grep"}, {"arguments", sent.calls[0].arguments}}}};
  const Json first{{"message", {{"content", sent.text}, {"thinking", "hm"}, {"tool_calls", {call}}}}};
  const std::string bytes = first.dump() + "\n" + R"({"done":true,"prompt_eval_count":9,"eval_count":4})";
  RC_ASSERT(reply_from_pieces(llm::wire_of(config::ProviderType::ollama), bytes) == sent);
}

RC_GTEST_PROP(Stream, AnthropicReplySurvivesAnySplit, ()) {
  llm::ChatReply sent{
      "a" + awkward_stream_text(), "hm", {{"t", "grep", {{"pattern", awkward_stream_text()}}}}, {}, 9, 4, 5, 3};
  sent.echo["thinking_blocks"] = Json::parse(R"([{"type":"thinking","thinking":"hm","signature":"s"}])");
  std::string bytes;
  const auto add = [&](const char* type, Json event) {
    event["type"] = type;
    bytes += fmt::format("event: {}\ndata: {}\n\n", type, event.dump());
  };
  const auto block = [&](int index, const char* start, const char* key, const Strings& pieces) {
    add("content_block_start", {{"index", index}, {"content_block", Json::parse(start)}});
    for (const auto& piece : pieces) add("content_block_delta", {{"index", index}, {"delta", {{key, piece}}}});
  };
  const Json usage{{"input_tokens", 1}, {"cache_read_input_tokens", 5}, {"cache_creation_input_tokens", 3}};
  add("message_start", {{"message", {{"usage", usage}}}});
  block(0, R"({"type":"thinking","thinking":""})", "thinking", {"h", "m"});
  add("content_block_delta", {{"index", 0}, {"delta", {{"signature", "s"}}}});
  block(1, R"({"type":"text","text":""})", "text", {sent.text});
  block(2, R"({"type":"tool_use","id":"t","name":"grep","input":{}})", "partial_json",
        random_pieces(dump_json(sent.calls[0].arguments)));
  add("message_delta", {{"delta", {{"stop_reason", "tool_use"}}}, {"usage", {{"output_tokens", 4}}}});
  add("message_stop", {});
  RC_ASSERT(reply_from_pieces(llm::wire_of(config::ProviderType::anthropic), bytes) == sent);
}

RC_GTEST_PROP(Stream, NonsenseGivesTheSameResultHoweverItIsSplit, ()) {
  const Strings parts{"data: ",
                      "\n",
                      "\n\n",
                      "[DONE]",
                      "\xff",
                      R"({"type":"content_block_delta","delta":{"signature":1,"text":"y"},"usage":[]})",
                      R"({"type":"message_stop","content_block":{"type":"thinking","thinking":[]}})",
                      R"({"choices":[{"delta":{"reasoning_details":[{"text":1},2,{}]}}]})",
                      R"({"done":true,"eval_count":1e99,"message":{"tool_calls":[7,{"function":{"arguments":[]}}]}})",
                      R"({"choices":[null,{"delta":{"content":"x","tool_calls":{"a":{"index":-1}}}}],"usage":3})"};
  const std::string bytes = join(*rc::gen::resize(8, rc::gen::container<Strings>(rc::gen::elementOf(parts))), "");
  for (const auto& row : config::provider_types) {
    RC_ASSERT(reply_from_pieces(llm::wire_of(row.type), bytes) == reply_from(llm::wire_of(row.type), bytes));
  }
}

TEST(Stream, WholeCallsWithoutAnIndexStayApart) {
  const Json call{{"function", {{"name", "bash"}, {"arguments", R"({"command":"ls"})"}}}, {"extra_content", "signed"}};
  const auto reply =
      reply_from(llm::wire_of(config::ProviderType::openai), fragment_of(call) + fragment_of(call) + finish_of("stop"));
  const llm::ToolCall expected{"", "bash", {{"command", "ls"}}, "signed"};
  EXPECT_TRUE(reply.value().calls == std::vector({expected, expected}));
}

TEST(Stream, ReasoningDetailsGoBackWhole) {
  const auto piece = [](const char* detail) {
    return event_of({{"delta", {{"reasoning_details", {Json::parse(detail)}}}}});
  };
  const auto reply = reply_from(llm::wire_of(config::ProviderType::openai),
                                piece(R"({"type":"t","index":0,"text":"h"})") +
                                    piece(R"({"type":"t","index":0,"text":"m","signature":"s"})") + finish_of("stop"));
  const std::vector<llm::ChatMessage> messages{{llm::ChatMessage::Role::assistant, "", {}, reply.value().echo}};
  EXPECT_EQ(dump_json(llm::wire_of(config::ProviderType::openai)
                          .chat.body({}, {.messages = messages})["messages"][0]["reasoning_details"]),
            R"([{"type":"t","index":0,"text":"hm","signature":"s"}])");
}

TEST(Stream, CallsOfACutOffReplyAreDropped) {
  const Json call{{"index", 0}, {"function", {{"name", "bash"}, {"arguments", R"({"command":"rm a"})"}}}};
  const auto reply =
      reply_from(llm::wire_of(config::ProviderType::openai), fragment_of(call) + finish_of("length")).value();
  EXPECT_EQ(reply.ending, llm::ChatReply::Ending::cut_off);
  EXPECT_TRUE(reply.calls.empty());
}

TEST(Stream, BrokenArgumentsAreNotCompleted) {
  const Json call{{"index", 0}, {"function", {{"name", "bash"}, {"arguments", R"({"command":"rm a)"}}}};
  EXPECT_TRUE(reply_from(llm::wire_of(config::ProviderType::openai), fragment_of(call) + finish_of("stop"))
                  .value()
                  .calls.at(0)
                  .arguments.is_null());
}

TEST(Stream, NoReplyWithoutItsEnd) {
  EXPECT_FALSE(reply_from(llm::wire_of(config::ProviderType::openai), event_of({{"delta", {{"content", "half"}}}})));
  EXPECT_FALSE(
      reply_from(llm::wire_of(config::ProviderType::ollama), R"({"message":{"content":"half"},"done":false})"));
}

TEST(Stream, AnErrorInMidStreamSpoilsTheReply) {
  llm::ReplyStream stream(llm::wire_of(config::ProviderType::openai), plain_request);
  EXPECT_FALSE(stream.feed("data: {\"error\":{\"message\":\"overloaded\"}}\n\ndata: [DONE]\n\n"));
  EXPECT_FALSE(stream.finish());
  EXPECT_THAT(stream.error(), testing::HasSubstr("overloaded"));
}

}  // namespace korun
