#pragma once

#include "agent/llm/message.hpp"
#include "config/providers/provider.hpp"

namespace korun::llm {

// The request's messages for a chat template that would drop calls and results, and with ToolEncoding::all_as_text the
// tools too: those are written into the text, in the Hermes form that most small models have seen.
std::vector<ChatMessage> with_calls_as_text(const ChatRequest& request, config::ToolEncoding encoding);

}  // namespace korun::llm
