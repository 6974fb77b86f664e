#include "agent/llm/wire.hpp"

#include <array>

namespace korun::llm {

const WireFormat& wire_of(config::ProviderType type) {
  static const auto formats = []<std::size_t... Row>(std::index_sequence<Row...>) {
    return std::array{make_wire_format<config::provider_types[Row].type>()...};
  }(std::make_index_sequence<config::provider_types.size()>());
  return formats.at(static_cast<std::size_t>(type));
}

HttpRequest model_request(const config::ProviderSettings& provider, const Url& url, HttpHeaders headers,
                          const Json& body) {
  HttpRequest request{.url = url.text(), .headers = std::move(headers), .stall_timeout = provider.timeout};
  if (body.is_null()) return request;
  request.method = "POST";
  request.headers["Content-Type"] = "application/json";
  request.body = dump_json(body);
  return request;
}

Result<HttpRequest> provider_request(const config::ProviderSettings& provider, std::string_view path,
                                     const Json& body) {
  auto url = wire_of(provider).base(provider.base_url);
  if (!url) {
    return fail(Fault::bad_input,
                "the model's address is {}; set KORUN_BASE_URL or the provider's base_url to one such as "
                "http://127.0.0.1:8080/v1",
                url.error().message);
  }
  url->path += path;
  return model_request(provider, *url, wire_of(provider).headers(*url, provider.api_key), body);
}

RetryAdvice retry_advice_in_headers(const HttpResponse& response) {
  RetryAdvice advice{.delay = parse_retry_after(response.header("retry-after"))};
  if (const auto exact = parse_integer(response.header("retry-after-ms"))) advice.delay = Duration(*exact);
  if (const std::string should = response.header("x-should-retry"); !should.empty())
    advice.should_retry = should == "true";
  return advice;
}

HttpHeaders bearer_header(const Url& /*url*/, const std::string& key) {
  return key.empty() ? HttpHeaders() : HttpHeaders{{"Authorization", "Bearer " + key}};
}

std::int64_t token_count(const Json& object, std::string_view key) {
  return static_cast<std::int64_t>(std::clamp(number_at(object, key), 0.0, 1e9));
}

}  // namespace korun::llm
