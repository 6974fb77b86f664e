#pragma once

#include "agent/llm/message.hpp"
#include "config/providers/provider.hpp"
#include "util/core/scope.hpp"

namespace korun::llm {

// One reply of the model. Calls that it wrote as text are recovered, and every call has an id of its own. A busy or
// unreachable server is asked twice more before Fault::unavailable; a refused key or an absent model gives
// Fault::bad_input, and signed thinking that it no longer accepts Fault::conflict. What the exchange shows of the
// server (its window, a field that it refuses, a template without tools) is noted in `provider`. `input_tokens` is zero
// if the server gives no count.
Result<ChatReply> ask_model(config::ProviderSettings& provider, const ChatRequest& request, const Scope& scope);

Spend spend_of(const ChatReply& reply, const config::ProviderSettings& provider);

}  // namespace korun::llm
