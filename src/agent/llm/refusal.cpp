#include "agent/llm/refusal.hpp"

#include "agent/llm/wire.hpp"
#include "util/core/pattern.hpp"

namespace korun::llm {
namespace {

// The error is an object or a bare string, and Gemini wraps the whole in a list.
Json error_in_body(std::string_view body) {
  Json parsed = parse_json(body, "the answer").value_or(Json());
  if (parsed.is_array() && !parsed.empty()) parsed = Json(parsed.front());
  const Json& error = field(parsed, "error");
  if (error.is_string()) return {{"message", error}};
  return error.is_object() ? error : parsed;
}

std::string words_of_server(const HttpResponse& response, const config::ProviderSettings& provider) {
  std::string words = text_at(error_in_body(response.body), "message");
  if (words.empty() && !trim(response.body).starts_with('<')) words = response.body;
  // A key too short for Secrets to mask is removed too, as no code can be garbled here.
  if (const auto key = trim(provider.api_key); key.size() > 3) words = replace_all(words, key, "<redacted>");
  words = shorten(first_line(printable(words)), 300);
  if (response.succeeded()) return words;
  return fmt::format("HTTP {}{}{}", response.status, words.empty() ? "" : ": ", words);
}

bool is_refusal_of(const KnownRefusal& known, const std::string& answer, const Json& sent) {
  if (known.only_if_sent && !sent.contains(known.name)) return false;
  return known.wording == nullptr ? answer.contains(known.name) : Pattern(known.wording).found_in(answer);
}

}  // namespace

std::string shown_address(const config::ProviderSettings& provider) {
  return wire_of(provider).base(provider.base_url).value_or(Url{}).shown();
}

std::optional<ChatReply::Ending> ending_of_refusal(std::string_view body) {
  static const Pattern overflow(
      "(?i)exceed_context_size|context_length_exceeded|maximum context length|than the context length|"
      "exceeds the (available )?context|exceeds the maximum number of tokens|prompt is too long|exceed context limit|"
      "context size has been exceeded");
  static const Pattern garbled("(?i)XML syntax error|error parsing tool call|failed to parse (input|tool call)");
  if (overflow.found_in(body)) return ChatReply::Ending::overflow;
  if (garbled.found_in(body)) return ChatReply::Ending::garbled;
  return std::nullopt;
}

void note_window(std::string_view body, config::ProviderSettings& provider) {
  static const Pattern window(
      R"((?:n_ctx\\?"?: ?|context length (?:is|of) |context size \(|tokens > |allowed \()(\d{3,8})\b)");
  if (const auto found = window.find(body)) provider.served_context = static_cast<int>(*parse_integer((*found)[1]));
}

bool adapt_to_refusal(const HttpResponse& response, const Json& sent, config::ProviderSettings& provider) {
  if (response.status != 400 && response.status != 422 && response.status != 500) return false;
  static const Pattern no_tools("does not support tools|enable-auto-tool-choice|requires --jinja");
  if (sent.contains("tools") && no_tools.found_in(response.body)) {
    provider.tool_encoding = config::ToolEncoding::all_as_text;
    return true;
  }
  for (const auto& known : wire_of(provider).refusals) {
    if (has(provider.refused_fields, known.name) || !is_refusal_of(known, response.body, sent)) continue;
    provider.refused_fields.emplace_back(known.name);
    return true;
  }
  return false;
}

Error error_of_refusal(const HttpResponse& response, const config::ProviderSettings& provider) {
  const auto told = [&](Fault fault, std::string_view what, std::string_view remedy) {
    return Error{fault, fmt::format("the model server at {} {} ({}); {}", shown_address(provider), what,
                                    words_of_server(response, provider), remedy)};
  };
  // An error inside a stream comes under 200, and may carry the status it would have had.
  const auto code = static_cast<int>(token_count(error_in_body(response.body), "code"));
  const int status = response.succeeded() && code >= 400 && code < 600 ? code : response.status;
  if (status == 401 || status == 403) {
    return told(Fault::bad_input, provider.api_key.empty() ? "wants a key" : "refused the key",
                "set KORUN_API_KEY, or the vendor's own variable, to a valid one. If the project names this address, "
                "also list it under send_keys_to in your own settings");
  }
  if (status == 402 || response.body.contains("insufficient_quota")) {
    return told(Fault::bad_input, "reports no credit left", "add credit or choose another model");
  }
  if (response.body.contains("Invalid `signature`")) {
    return told(Fault::conflict, "refused the model's earlier thinking", "start a new conversation");
  }
  if (status == 404 || status == 405) {
    return told(Fault::bad_input, "does not have that model or path", "check KORUN_MODEL and KORUN_BASE_URL");
  }
  if (status / 100 == 3) return told(Fault::bad_input, "redirects", "set KORUN_BASE_URL to the final address");
  if (status == 429) return told(Fault::unavailable, "is limiting requests", "try again later");
  if (status / 100 == 4 && status != 408 && status != 409) {
    return told(Fault::bad_input, "refused the request", "check that the model can call tools, and its settings");
  }
  return told(Fault::unavailable, "failed", "try again later, or see its log");
}

Error error_of_transport(Error error, const config::ProviderSettings& provider) {
  if (error.fault != Fault::unavailable) return error;
  error.message = fmt::format("the model is not answering: {}; check that {} runs at that address (KORUN_BASE_URL)",
                              error.message, wire_of(provider).server_name);
  return error;
}

}  // namespace korun::llm
