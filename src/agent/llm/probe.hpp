#pragma once

#include "config/provider.hpp"
#include "util/net/http.hpp"

namespace korun {

// Asks a model server about itself. Nothing is generated.
struct ServerProbe {
  ProviderSettings provider;
  const Scope& scope;
  Duration patience = std::chrono::seconds(15);

  // Null if the server has no such page.
  Result<Json> ask(std::string_view path, const Json& body = {}) const;
  // Null unless the server is llama-server.
  Result<Json> llama_properties() const;
  // The entries of its list of models. Null if it has no list.
  Result<Json> models() const;

 private:
  Result<Json> send(HttpRequest request) const;
};

// Ollama forwards these to its makers' servers.
bool is_cloud_model(const Json& model);

// Ollama and llama-server at their usual addresses on this machine, whether or not they run.
ServerProbe local_ollama(const Scope& scope);
ServerProbe local_llama_server(const Scope& scope);

}  // namespace korun
