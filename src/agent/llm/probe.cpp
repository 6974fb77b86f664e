#include "agent/llm/probe.hpp"

#include "agent/llm/refusal.hpp"
#include "agent/llm/wire.hpp"

namespace korun::llm {

Result<Json> ServerProbe::ask(std::string_view path, const Json& body) const {
  return send(TRY(provider_request(provider, path, body)));
}

Result<Json> ServerProbe::send(HttpRequest request) const {
  request.stall_timeout = std::min(timeout, provider.timeout);
  const auto response = send_http(request, scope);
  if (!response) return std::unexpected(error_of_transport(response.error(), provider));
  if (response->succeeded()) return parse_json(response->body, "the answer").value_or(Json());
  if (wire_of(provider).discovery.is_missing_page(response->status)) return Json();
  return std::unexpected(error_of_refusal(*response, provider));
}

}  // namespace korun::llm
