#pragma once

#include "config/providers/provider.hpp"
#include "util/net/http.hpp"

namespace korun::llm {

// Asks a model server about itself. Nothing is generated.
struct ServerProbe {
  config::ProviderSettings provider;
  const Scope& scope;
  Duration timeout = std::chrono::seconds(15);

  // Null if the server has no such page.
  Result<Json> ask(std::string_view path, const Json& body = {}) const;
  // The same for a request that is made already.
  Result<Json> send(HttpRequest request) const;
};

struct OfferedModel {
  std::string name;
  std::int64_t bytes = 0;  // zero if the server does not say
  bool hosted = false;     // Ollama forwards it to its makers' servers
};

struct PullProgress {
  std::string status;
  double completed = 0;  // bytes of the current layer
  double total = 0;
};
using PullListener = std::function<void(const PullProgress&)>;

}  // namespace korun::llm
