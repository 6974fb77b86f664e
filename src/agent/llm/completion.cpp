#include "agent/llm/completion.hpp"

#include "agent/llm/formats/openai.hpp"

namespace korun::llm {

Result<CompletionAnswer> ask_for_completion(const CompletionRequest& request, const Scope& scope) {
  const config::ProviderSettings& provider = request.provider;
  const Url url = TRY(Url::parse(provider.base_url));
  Json options = Json::object();
  if (request.schema.is_object()) require_schema(options, request.schema_name, request.schema);
  const Json body = openai_completion_body(std::move(options), provider, request.messages, request.max_tokens);
  HttpRequest http = model_request(provider, url, bearer_header(url, provider.api_key), body);
  http.headers.insert(request.headers.begin(), request.headers.end());
  http.retries = 3;

  const HttpResponse response = TRY(send_http(http, scope));
  if (!response.succeeded())
    return fail("{} gave {}: {}", url.shown(), response.status, head_and_tail(trim(response.body), 500));
  const Json answer = TRY(parse_json(response.body, "the model's reply"));
  if (const Json& error = field(answer, "error"); !error.is_null())
    return fail("{} says: {}", url.shown(), shorten(dump_json(error), 500));
  PartialReply partial;
  read_openai_event(answer, partial);
  return CompletionAnswer{std::move(partial.reply), text_at(answer.contains("model") ? answer : body, "model"),
                          field(answer, "usage")};
}

}  // namespace korun::llm
