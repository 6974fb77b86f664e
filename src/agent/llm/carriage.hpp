#pragma once

#include "agent/llm/message.hpp"
#include "config/provider.hpp"

namespace korun {

// The request's messages for a chat template that would drop calls and results, and with Carriage::all_as_text the
// tools too: those are written into the text, in the Hermes form that most small models have seen.
std::vector<ChatMessage> with_calls_as_text(const ChatRequest& request, ProviderSettings::Carriage carriage);

}  // namespace korun
