#pragma once

#include "agent/llm/probe.hpp"

namespace korun::llm {

// None if the server has no list.
Result<std::vector<OfferedModel>> offered_models(const ServerProbe& probe);

// How a model answered when it was asked to call a tool.
enum class Calling { native, as_text, when_forced, never };
// One short request, and a second that forces a call if the first brings none.
Result<Calling> try_tool_call(config::ProviderSettings& provider, const Scope& scope);

}  // namespace korun::llm
