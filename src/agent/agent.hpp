#pragma once

#include "config/provider.hpp"
#include "events/event.hpp"
#include "tools/workbench.hpp"

namespace korun {

struct AgentTask {
  std::string prompt;
  ProviderSettings provider;
  Workbench workbench;
  int max_steps = 50;                          // calls of the model
  std::function<void(const Spend&)> on_spend;  // after each of them, with its tokens and cost
};

struct AgentEnd {
  std::string summary;   // the model's last words, or why it was stopped
  std::string question;  // set if it gave up or asked
};

// Lets the model work in the folder until it has no more calls to make. Running out of steps or context, or going in
// circles, is an ending too: what counts is the state of the folder. Errors are those of ask_model and run_tool.
Result<AgentEnd> run_agent(const AgentTask& task, const Context& context);

}  // namespace korun
