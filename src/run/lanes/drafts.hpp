#pragma once

#include "agent/tools/tool_context.hpp"
#include "run/lanes/lane.hpp"

// A small model writes a correct function far more often than a correct tool call. So it is first asked for just that,
// several times over, and korun does the editing and the checking.
namespace korun::lanes {

// By the setting, or else by the size that the server gives for the model. `provider` must be resolved.
// Never with hooks, which expect to see each edit as a tool's call.
bool wants_drafts(const config::ProviderSettings& provider, const config::AgentSettings& settings,
                  const config::KnowledgeSettings& knowledge);
Lane drafts_lane(const config::ProviderSettings& provider, const config::ToolSettings& tools);

// Changes the file as the agent's edit_file would, under all its rules; it must still hold `before`. The error of a
// refusal has Fault::conflict.
Result<> edit_as_agent(tools::ToolContext tool_context, const std::string& path, const std::string& before,
                       const std::string& after, const Context& context);

}  // namespace korun::lanes
