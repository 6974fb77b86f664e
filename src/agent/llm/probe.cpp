#include "agent/llm/probe.hpp"

#include "agent/llm/refusal.hpp"
#include "agent/llm/wire.hpp"

namespace korun {
namespace {

constexpr Duration local_patience = std::chrono::seconds(2);

}  // namespace

Result<Json> ServerProbe::ask(std::string_view path, const Json& body) const {
  return send(TRY(provider_request(provider, path, body)));
}

Result<Json> ServerProbe::llama_properties() const {
  HttpRequest request = TRY(provider_request(provider, "/props"));
  request.url = replace_all(request.url, "/v1/props", "/props");
  Json properties = TRY(send(request));
  return properties.contains("default_generation_settings") ? properties : Json();
}

Result<Json> ServerProbe::models() const {
  if (provider.type != ProviderSettings::Type::ollama) return field(TRY(ask("/models")), "data");
  const Json tags = TRY(ask("/api/tags"));
  if (tags.contains("models")) return field(tags, "models");
  return fail(Fault::bad_input, "the server at {} is not Ollama; correct the address, or set the type to openai",
              shown_address(provider));
}

Result<Json> ServerProbe::send(HttpRequest request) const {
  request.stall_timeout = std::min(patience, provider.timeout);
  const auto response = send_http(request, scope);
  if (!response) return std::unexpected(error_of_transport(response.error(), provider));
  if (response->succeeded()) return parse_json(response->body, "the answer").value_or(Json());
  // Compatible servers turn down a page in many ways, and a key that may chat need not be allowed to list models.
  const int status = response->status;
  const bool absent = provider.type == ProviderSettings::Type::ollama ? status == 404 : status != 401 && status != 503;
  if (absent) return Json();
  return std::unexpected(error_of_refusal(*response, provider));
}

bool is_cloud_model(const Json& model) {
  const std::string name = text_at(model, "name");
  return !text_at(model, "remote_host").empty() || name.ends_with("-cloud") || name.ends_with(":cloud");
}

ServerProbe local_ollama(const Scope& scope) {
  const auto named = ollama_wire.base("");
  return {
      {.base_url = named && named->is_loopback() ? named->text() : "http://127.0.0.1:11434"}, scope, local_patience};
}

ServerProbe local_llama_server(const Scope& scope) {
  return {{.type = ProviderSettings::Type::openai, .base_url = "http://127.0.0.1:8080/v1"}, scope, local_patience};
}

}  // namespace korun
