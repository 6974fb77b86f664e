#pragma once

#include "config/agent_settings.hpp"
#include "config/providers/provider.hpp"
#include "domain/event.hpp"
#include "util/secrets/secrets.hpp"

namespace korun::agent {

// Puts single questions to a model, with no tools and no history. Threads may share it.
struct ModelQuery {
  config::ProviderSettings provider;  // from provider_for_task
  config::AgentSettings settings;
  Secrets secrets;  // masked in the question and the answer

  // The whole answer, printable; one that is cut off is an error. Emits agent.text and agent.usage.
  Result<std::string> ask(const std::string& question, const Context& context) const;
  // About how much a question may hold.
  std::size_t room_in_bytes() const;
};

// How many requests to send at once: agent.max_parallel_tasks, whose default depends on where the server is.
int parallel_tasks(const config::ProviderSettings& provider, const config::AgentSettings& settings);

}  // namespace korun::agent
