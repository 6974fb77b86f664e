#pragma once

#include "agent/llm/message.hpp"

namespace korun::agent {

// Claude's signature binds a block of thinking to all that came before it, so a history that has changed must do
// without. Other models' reasoning stays, as they refuse a call that comes without it.
std::vector<llm::ChatMessage> without_bound_thinking(std::span<const llm::ChatMessage> messages);

// A shorter history: the system prompt and `prompt` whole, a line for each older step, and the latest steps with
// their results. Beside those two it fills at most half of what `room` bytes leave, so that the next compaction is far
// off. No model is asked. Empty if `room` is too small for that, or nothing would be gained.
std::optional<std::vector<llm::ChatMessage>> compacted(std::span<const llm::ChatMessage> messages,
                                                       const std::string& prompt, std::size_t room);

}  // namespace korun::agent
