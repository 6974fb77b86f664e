#pragma once

#include "agent/llm/wire.hpp"

// What Ollama can be asked besides a chat.
namespace korun::llm {

DiscoveryFormat ollama_discovery();
LocalServerFormat local_ollama();
// Ollama keeps what it has fetched, so a stopped pull goes on the next time.
Result<> pull_ollama_model(const config::ProviderSettings& provider, const PullListener& on_progress,
                           const Scope& scope);

}  // namespace korun::llm
