#pragma once

#include "config/tool_settings.hpp"

namespace korun::config {

std::string_view name_of(Mode mode);
std::optional<Mode> mode_named(std::string_view name);

// The section agent, but for its choice of profiles.
struct AgentSettings {
  int max_iterations = AgentSection::max_iterations.default_value();
  Mode default_mode = AgentSection::default_mode.default_value();
  bool auto_fix = AgentSection::auto_fix.default_value();
  bool auto_compact = AgentSection::auto_compact.default_value();
  bool think = AgentSection::think.default_value();
  std::optional<bool> drafts;
  int max_thinking_tokens = AgentSection::max_thinking_tokens.default_value();
  std::optional<int> max_parallel_tasks;
  int max_replans = static_cast<int>(AgentSection::max_replans.default_value());
  bool review = AgentSection::review.default_value();
  bool orchestrator = AgentSection::orchestrator.default_value();
  std::string language;  // of the replies, by name; empty for English
};

// `merged` is Settings::merged.
Result<AgentSettings> read_agent_settings(const Json& merged);

}  // namespace korun::config
