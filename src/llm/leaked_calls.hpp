#pragma once

#include "llm/message.hpp"

namespace korun {

// Small models write thinking and tool calls into their text. Moves the thinking out of it, and the calls too if the
// reply is complete and has none of its own: JSON objects, bare or in any wrapping, and Qwen3-Coder's XML. A reply
// that tries to call a tool but cannot be read becomes Ending::garbled. Nothing is ever completed by guessing.
void recover_leaked_calls(ChatReply& reply, const std::vector<ToolSpec>& tools);

}  // namespace korun
