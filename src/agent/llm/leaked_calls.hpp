#pragma once

#include "agent/llm/message.hpp"

namespace korun::llm {

// Small models write tool calls into their text, each family in its own form. Moves them out of it, if the reply is
// complete and has no calls of its own. A reply that tries to call a tool but cannot be read becomes Ending::garbled.
// Nothing is ever completed by guessing.
void recover_leaked_calls(ChatReply& reply, std::span<const ToolSpec> tools);

}  // namespace korun::llm
