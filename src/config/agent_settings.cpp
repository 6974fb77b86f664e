#include "config/agent_settings.hpp"

namespace korun::config {

std::string_view name_of(Mode mode) { return mode == Mode::plan ? "plan" : mode == Mode::edit ? "edit" : "chat"; }

std::optional<Mode> mode_named(std::string_view name) {
  for (const Mode mode : {Mode::plan, Mode::edit, Mode::chat}) {
    if (name_of(mode) == lower(trim(name))) return mode;
  }
  return std::nullopt;
}

Result<AgentSettings> read_agent_settings(const Json& merged) {
  const Json languages{{"en", ""},        {"ru", "Russian"}, {"de", "German"},  {"fr", "French"},
                       {"es", "Spanish"}, {"zh", "Chinese"}, {"ja", "Japanese"}};
  AgentSettings settings{.max_iterations = AgentSection::max_iterations.in(merged),
                         .default_mode = AgentSection::default_mode.in(merged),
                         .auto_fix = AgentSection::auto_fix.in(merged),
                         .auto_compact = AgentSection::auto_compact.in(merged),
                         .think = AgentSection::think.in(merged),
                         .drafts = AgentSection::drafts.given_in(merged),
                         .max_thinking_tokens = AgentSection::max_thinking_tokens.in(merged),
                         .max_parallel_tasks = AgentSection::max_parallel_tasks.given_in(merged),
                         .review = AgentSection::review.in(merged),
                         .orchestrator = AgentSection::orchestrator.in(merged)};
  // In KodRun's files, zero means the default.
  if (const double replans = AgentSection::max_replans.in(merged); replans >= 1)
    settings.max_replans = static_cast<int>(std::min(replans, 100.0));
  const std::string language(trim(AgentSection::language.in(merged)));
  if (language.size() > 40) return fail(Fault::bad_input, "agent.language must be a name or a code, such as de");
  settings.language = languages.value(lower(language), language);
  return settings;
}

}  // namespace korun::config
