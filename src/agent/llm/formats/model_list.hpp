#pragma once

#include "agent/llm/wire.hpp"

namespace korun::llm {

// For a server that lists its models at /models, as OpenAI and Anthropic do. It recognises llama-server, which speaks
// the formats of both.
DiscoveryFormat discovery_by_model_list();
LocalServerFormat local_llama_server();

}  // namespace korun::llm
