#pragma once

#include "config/provider.hpp"
#include "util/core/scope.hpp"

namespace korun {

// A quick check before a run, which generates nothing. Fills in the address, the model if none is named, and the real
// window where the server tells it. An unreachable server gives Fault::unavailable; a refused key or an absent model
// gives Fault::bad_input. A server without a list of models is taken at the user's word.
Result<ProviderSettings> resolve_provider(ProviderSettings provider, const Scope& scope);

// For a task that should start at once: asks nothing if the model is named. Otherwise resolves `named`, or with none
// finds a local model.
Result<ProviderSettings> provider_for_task(const std::optional<ProviderSettings>& named, const Scope& scope);

// After a reply from a provider that was not resolved: asks Ollama or llama-server what a reply does not tell.
void learn_about_server(ProviderSettings& provider, const Scope& scope);

// A model that runs on this machine, under Ollama or llama-server at its usual address. Resolved.
std::optional<ProviderSettings> find_local_model(const Scope& scope);

}  // namespace korun
