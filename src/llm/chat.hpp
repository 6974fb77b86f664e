#pragma once

#include "base/scope.hpp"
#include "config/provider.hpp"
#include "llm/message.hpp"

namespace korun {

// One reply of the model. Calls that it wrote as text are recovered, every call has an id, and token counts are
// estimated if the server gives none. A busy or unreachable server is asked twice more before Fault::unavailable;
// a refused key or an absent model gives Fault::bad_input.
Result<ChatReply> ask_model(const ProviderSettings& provider, const ChatRequest& request, const Scope& scope);

Spend spend_of(const ChatReply& reply, const ProviderSettings& provider);

}  // namespace korun
