#include "agent/llm/discovery.hpp"

#include "agent/llm/wire.hpp"

namespace korun::llm {

Result<config::ProviderSettings> resolve_provider(config::ProviderSettings provider, const Scope& scope) {
  if (const auto base = wire_of(provider).base(provider.base_url)) provider.base_url = base->text();
  return wire_of(provider).discovery.resolve({provider, scope});
}

Result<config::ProviderSettings> provider_for_task(const std::optional<config::ProviderSettings>& named,
                                                   const Scope& scope) {
  if (named) return named->model.empty() ? resolve_provider(*named, scope) : *named;
  if (auto local = find_local_model(scope)) return *std::move(local);
  return fail(Fault::bad_input,
              "the built-in agent needs a model. Start Ollama or llama-server, or set KORUN_BASE_URL and KORUN_MODEL.");
}

std::vector<ServerProbe> local_servers(const Scope& scope) {
  constexpr Duration timeout = std::chrono::seconds(2);
  std::vector<ServerProbe> probes;
  for (const auto& row : config::provider_types) {
    if (const auto& local = wire_of(row.type).local_server)
      probes.push_back({{.type = row.type, .base_url = local->address()}, scope, timeout});
  }
  return probes;
}

std::optional<config::ProviderSettings> find_local_model(const Scope& scope) {
  for (const auto& probe : local_servers(scope)) {
    if (auto found = wire_of(probe.provider).local_server->find_model(probe)) return found;
  }
  return std::nullopt;
}

}  // namespace korun::llm
