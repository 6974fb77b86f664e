#pragma once

#include "chat/agent_session.hpp"

namespace korun::cli {

Json turn_to_json(const chat::TurnResult& result, const chat::AgentSession& session);

}  // namespace korun::cli
