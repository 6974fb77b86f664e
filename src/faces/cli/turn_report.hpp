#pragma once

#include "chat/agent_session.hpp"

namespace korun {

Json turn_to_json(const TurnResult& result, const AgentSession& session);

}  // namespace korun
