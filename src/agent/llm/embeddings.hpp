#pragma once

#include "config/providers/provider.hpp"
#include "util/core/scope.hpp"

namespace korun::llm {

using Embedding = std::vector<float>;  // of unit length

// One for each text. If the server finds a text too long, the start of it is embedded.
Result<std::vector<Embedding>> embed_texts(const config::ProviderSettings& provider, Strings texts, const Scope& scope);

}  // namespace korun::llm
