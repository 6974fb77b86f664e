#include "agent/agent.hpp"

namespace korun::agent {

Result<AgentEnd> run_agent(const AgentTask& task, const Context& context) {
  Conversation::Setup setup{task.provider, task.settings,  task.transcript, task.tool_context, task.secrets,
                            task.on_spend, task.knowledge, task.scopes,     task.role};
  Conversation conversation = TRY(Conversation::open(std::move(setup)));
  conversation.set_mode(task.mode);
  return conversation.send(task.prompt, task.wants_change, context);
}

}  // namespace korun::agent
