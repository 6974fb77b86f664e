#pragma once

#include "agent/llm/wire.hpp"

// Parts that several formats have in common.
namespace korun::llm {

std::string_view role_name(ChatMessage::Role role);
Json function_list(std::span<const ToolSpec> tools);
// A JSON schema that only a call of one of `must_call` fits. It forces a call where there is no tool_choice.
Json forced_call_schema(const ChatRequest& request);
Json arguments_to_send(const ToolCall& call);

// It is known by the server's words, as a mere mention may be of a value that the user must correct.
constexpr KnownRefusal temperature_refusal{
    "temperature", R"(temperature\W* (is deprecated|is not supported|does not support|may only be set))"};

// Lowers `context_size` to `tokens`, unless that is zero.
void narrow_window(config::ProviderSettings& provider, std::int64_t tokens);
// The first few, for a message.
std::string some_names(Strings names);

}  // namespace korun::llm
