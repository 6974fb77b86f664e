#pragma once

#include "config/provider.hpp"
#include "util/core/scope.hpp"

namespace korun {

using Embedding = std::vector<float>;  // of unit length

// One for each text, from Ollama or an OpenAI-compatible server. If the server finds a text too long, the start of it
// is embedded.
Result<std::vector<Embedding>> embed_texts(const ProviderSettings& provider, Strings texts, const Scope& scope);

}  // namespace korun
