#pragma once

#include "agent/llm/message.hpp"
#include "config/provider.hpp"
#include "util/formats/url.hpp"
#include "util/net/http.hpp"

namespace korun {

// A reply as far as its stream has come.
struct ReplyDraft {
  struct Call {
    ToolCall call;
    std::optional<double> index;
    std::string argument_text;
  };

  ChatReply reply;
  std::vector<Call> calls;
  bool finished = false;  // the server said that the reply is whole
};

// All that differs between one family of servers and another.
struct WireFormat {
  std::string_view chat_path;
  // The address that paths such as `chat_path` are added to.
  Result<Url> (*base)(const std::string& written);
  Json (*body)(const ProviderSettings& provider, const ChatRequest& request);
  void (*absorb)(const Json& event, ReplyDraft& draft);
  HttpHeaders (*headers)(const Url& url, const std::string& key);
};

extern const WireFormat ollama_wire;
extern const WireFormat openai_wire;
extern const WireFormat anthropic_wire;

// Entries of `refused_fields` that change a part of the request, where the others leave one out.
constexpr const char* refused_thinking_budget = "a budget for thinking";
constexpr const char* refused_effort_with_tools = "reasoning beside tools";
constexpr const char* refused_bare_replies = "replies without their reasoning";

const WireFormat& wire_of(const ProviderSettings& provider);

// A request, with the key, for `path` under the provider's base address: a POST if it has a body.
Result<HttpRequest> provider_request(const ProviderSettings& provider, std::string_view path, const Json& body = {});

// Whether a reply's `reasoning_content` is kept and sent back. DeepSeek requires that. On a local server it would only
// fill the window, so one of those has to ask.
bool takes_reasoning_back(const ProviderSettings& provider);

// Parts that the formats have in common.
std::string_view role_name(ChatMessage::Role role);
HttpHeaders bearer_header(const Url& url, const std::string& key);
Json function_list(std::span<const ToolSpec> tools);
// A JSON schema that only a call of one of `must_call` fits. It forces a call where there is no tool_choice.
Json forced_call_schema(const ChatRequest& request);
Json arguments_to_send(const ToolCall& call);
std::int64_t token_count(const Json& object, std::string_view key);
inline std::int64_t estimated_tokens(std::int64_t bytes) { return (bytes + 3) / 4; }

}  // namespace korun
