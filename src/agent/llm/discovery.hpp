#pragma once

#include "agent/llm/probe.hpp"

namespace korun::llm {

// A quick check before a run, which generates nothing. Fills in the address, the model if none is named, and the real
// window where the server tells it. An unreachable server gives Fault::unavailable; a refused key or an absent model
// gives Fault::bad_input. A server without a list of models is taken at the user's word.
Result<config::ProviderSettings> resolve_provider(config::ProviderSettings provider, const Scope& scope);

// For a task that should start at once: asks nothing if the model is named. Otherwise resolves `named`, or with none
// finds a local model.
Result<config::ProviderSettings> provider_for_task(const std::optional<config::ProviderSettings>& named,
                                                   const Scope& scope);

// Ollama, llama-server and their like at their usual addresses on this machine, whether or not they run.
std::vector<ServerProbe> local_servers(const Scope& scope);

// A model of the first of those that has one. Resolved.
std::optional<config::ProviderSettings> find_local_model(const Scope& scope);

}  // namespace korun::llm
