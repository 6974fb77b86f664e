#include "agent/llm/wire.hpp"

#include <array>

namespace korun {

const WireFormat& wire_of(const ProviderSettings& provider) {
  if (provider.type == ProviderSettings::Type::anthropic) return anthropic_wire;
  return provider.type == ProviderSettings::Type::ollama ? ollama_wire : openai_wire;
}

Result<HttpRequest> provider_request(const ProviderSettings& provider, std::string_view path, const Json& body) {
  auto url = wire_of(provider).base(provider.base_url);
  if (!url) {
    return fail(Fault::bad_input,
                "the model's address is {}; set KORUN_BASE_URL or the provider's base_url to one such as "
                "http://127.0.0.1:8080/v1",
                url.error().message);
  }
  url->path += path;
  HttpRequest request{.url = url->text(),
                      .headers = wire_of(provider).headers(*url, provider.api_key),
                      .stall_timeout = provider.timeout};
  if (body.is_null()) return request;
  request.method = "POST";
  request.headers["Content-Type"] = "application/json";
  request.body = dump_json(body);
  return request;
}

std::string_view role_name(ChatMessage::Role role) {
  constexpr std::array<std::string_view, 4> names{"system", "user", "assistant", "tool"};
  return names.at(static_cast<std::size_t>(role));
}

HttpHeaders bearer_header(const Url& /*url*/, const std::string& key) {
  return key.empty() ? HttpHeaders() : HttpHeaders{{"Authorization", "Bearer " + key}};
}

Json forced_call_schema(const ChatRequest& request) {
  Json choices = Json::array();
  for (const auto& tool : request.callable) {
    if (!has(request.must_call, tool.name)) continue;
    const Json properties{{"name", {{"enum", Json::array({tool.name})}}}, {"arguments", tool.parameters}};
    choices.push_back(
        {{"type", "object"}, {"properties", properties}, {"required", Json::array({"name", "arguments"})}});
  }
  return {{"anyOf", choices}};
}

Json function_list(std::span<const ToolSpec> tools) {
  Json list = Json::array();
  for (const auto& tool : tools) {
    const Json function{{"name", tool.name}, {"description", tool.description}, {"parameters", tool.parameters}};
    list.push_back({{"type", "function"}, {"function", function}});
  }
  return list;
}

// Servers refuse a history in which arguments are not an object.
Json arguments_to_send(const ToolCall& call) { return call.arguments.is_object() ? call.arguments : Json::object(); }

std::int64_t token_count(const Json& object, std::string_view key) {
  return static_cast<std::int64_t>(std::clamp(number_at(object, key), 0.0, 1e9));
}

}  // namespace korun
