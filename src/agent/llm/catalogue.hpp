#pragma once

#include "agent/llm/probe.hpp"

namespace korun {

struct OfferedModel {
  std::string name;
  std::int64_t bytes = 0;  // zero if the server does not say
  bool hosted = false;     // Ollama forwards it to its makers' servers
};

Result<std::vector<OfferedModel>> offered_models(const ServerProbe& probe);

// How a model answered when it was asked to call a tool.
enum class Calling { native, as_text, when_forced, never };
// One short request, and a second that forces a call if the first brings none.
Result<Calling> try_tool_call(ProviderSettings& provider, const Scope& scope);

struct PullProgress {
  std::string status;
  double completed = 0;  // bytes of the current layer
  double total = 0;
};

// Has Ollama download the provider's model. It keeps what it has fetched, so a stopped pull goes on the next time.
Result<> pull_ollama_model(const ProviderSettings& provider,
                           const std::function<void(const PullProgress&)>& on_progress, const Scope& scope);

}  // namespace korun
