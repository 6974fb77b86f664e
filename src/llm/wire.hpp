#pragma once

#include "base/http.hpp"
#include "base/url.hpp"
#include "config/provider.hpp"
#include "llm/message.hpp"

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
};

extern const WireFormat ollama_wire;
extern const WireFormat openai_wire;

const WireFormat& wire_of(const ProviderSettings& provider);

// A request, with the key, for `path` under the provider's base address: a POST if it has a body.
Result<HttpRequest> provider_request(const ProviderSettings& provider, std::string_view path, const Json& body = {});

// Parts that the formats have in common.
std::string_view role_name(ChatMessage::Role role);
Json function_list(const std::vector<ToolSpec>& tools);
Json arguments_to_send(const ToolCall& call);
std::int64_t token_count(const Json& object, std::string_view key);

}  // namespace korun
