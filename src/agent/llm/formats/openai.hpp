#pragma once

#include "agent/llm/wire.hpp"

namespace korun::llm {

// `body` with the fields that every request for a chat completion has. The messages come last, so that each request of
// a conversation starts with the one before. With zero for `max_tokens`, the server sets the limit.
Json openai_completion_body(Json body, const config::ProviderSettings& provider, std::span<const ChatMessage> messages,
                            std::int64_t max_tokens);
// Has the reply follow a JSON schema.
void require_schema(Json& body, std::string_view name, const Json& schema);

// Reads one event of a stream, or a whole answer that was not streamed.
void read_openai_event(const Json& event, PartialReply& partial);

}  // namespace korun::llm
