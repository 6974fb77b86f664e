#pragma once

#include "agent/llm/message.hpp"
#include "config/providers/provider.hpp"
#include "util/net/http.hpp"

namespace korun::llm {

// One question for an OpenAI-compatible server, without tools or a stream. Unlike ask_model, it is sent to the address
// exactly as that is written, and never changed to suit the server: a refused schema is an error.
struct CompletionRequest {
  config::ProviderSettings provider;  // its `base_url` is the whole address
  HttpHeaders headers;                // besides the key
  std::vector<ChatMessage> messages;
  std::int64_t max_tokens = 0;  // zero for the server's own limit
  std::string schema_name;
  Json schema;  // that the answer must follow, if it is an object
};

struct CompletionAnswer {
  ChatReply reply;
  std::string model;  // as the server names it
  Json usage;         // as the server gives it
};

// It is tried three more times after a failure that may pass.
Result<CompletionAnswer> ask_for_completion(const CompletionRequest& request, const Scope& scope);

}  // namespace korun::llm
