#pragma once

#include "agent/conversation.hpp"

namespace korun::agent {

struct AgentTask {
  std::string prompt;                 // may be empty if `transcript` holds a conversation
  config::ProviderSettings provider;  // from resolve_provider or provider_for_task
  config::AgentSettings settings;
  config::Mode mode = config::Mode::edit;
  Path transcript;  // if set, the conversation is saved there as it goes, and resumed from there
  // Called at most once, when the first tool is to be run.
  std::function<Result<tools::ToolContext>()> tool_context;
  bool wants_change = true;  // false if the task may be a mere question
  // Masked, with the provider's key, in all that is sent, shown or saved.
  Secrets secrets = Secrets::from_environment();
  std::function<void(const Spend&)> on_spend;             // after each call of the model, with its tokens and cost
  std::shared_ptr<const knowledge::Knowledge> knowledge;  // these three are as in Conversation::Setup
  knowledge::RuleScopes scopes{knowledge::RuleScope::coding};
  std::string role;
};

// One turn of a Conversation, with its endings, errors and events. What counts is the state of the folder.
Result<AgentEnd> run_agent(const AgentTask& task, const Context& context);

}  // namespace korun::agent
