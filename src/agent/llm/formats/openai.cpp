#include "agent/llm/formats/openai.hpp"

#include "agent/llm/formats/model_list.hpp"
#include "agent/llm/formats/shared.hpp"

namespace korun::llm {
namespace {

constexpr const char* refused_effort_with_tools = "reasoning beside tools";
constexpr const char* refused_bare_replies = "replies without their reasoning";

Result<Url> openai_base(const std::string& written) {
  // No default: code goes to a hosted model only when the user has named it.
  if (trim(written).empty()) return fail(Fault::bad_input, "not set");
  Url url = TRY(Url::parse(std::string(trim(written))));
  for (const std::string_view ending : {"/", "/chat/completions"}) {
    if (url.path.ends_with(ending)) url.path.erase(url.path.size() - ending.size());
  }
  // A longer path is the vendor's own, such as Gemini's /v1beta/openai or an Azure deployment.
  if (url.path.empty() || url.path == "/api" || url.path == "/openai") url.path += "/v1";
  return url;
}

bool seems_local(const Url& url, const config::ProviderSettings& provider) {
  return url.scheme == "http" || provider.is_llama_server;
}

// Whether a reply's `reasoning_content` is kept and sent back. DeepSeek requires that. On a local server it would only
// fill the window, so one of those has to ask.
bool takes_reasoning_back(const config::ProviderSettings& provider) {
  if (has(provider.refused_fields, "reasoning_content")) return false;
  return has(provider.refused_fields, refused_bare_replies) ||
         !seems_local(openai_base(provider.base_url).value_or(Url{}), provider);
}

void trim_openai_echo(const config::ProviderSettings& provider, Json& echo) {
  if (echo.is_object() && !takes_reasoning_back(provider)) echo.erase("reasoning_content");
}

Json openai_message(const ChatMessage& message, const config::ProviderSettings& provider) {
  Json sent{{"role", role_name(message.role)}, {"content", message.text}};
  for (const auto& call : message.calls) {
    if (message.role == ChatMessage::Role::tool) {
      sent["tool_call_id"] = call.id;
      continue;
    }
    const Json function{{"name", call.name}, {"arguments", dump_json(arguments_to_send(call))}};
    Json entry{{"id", call.id}, {"type", "function"}, {"function", function}};
    if (!call.echo.is_null()) entry["extra_content"] = call.echo;
    sent["tool_calls"].push_back(std::move(entry));
  }
  if (const Json& details = field(message.echo, "reasoning_details"); !details.is_null()) {
    sent["reasoning_details"] = details;
  }
  const bool demanded =
      message.role == ChatMessage::Role::assistant && has(provider.refused_fields, refused_bare_replies);
  if ((demanded || message.echo.contains("reasoning_content")) && takes_reasoning_back(provider)) {
    sent["reasoning_content"] = text_at(message.echo, "reasoning_content");
  }
  return sent;
}

bool is_azure(const Url& url) { return url.host.ends_with(".azure.com") || url.path.contains("/openai/deployments/"); }

HttpHeaders openai_headers(const Url& url, const std::string& key) {
  return is_azure(url) && !key.empty() ? HttpHeaders{{"api-key", key}} : bearer_header(url, key);
}

void ask_for_thinking(Json& body, const Url& url, const config::ProviderSettings& provider,
                      const ChatRequest& request) {
  const std::string& effort = provider.reasoning_effort;
  if (url.host == "openrouter.ai") {
    if (!request.think) return;
    body["reasoning"] = effort.empty() ? Json{{"max_tokens", request.thinking_tokens}} : Json{{"effort", effort}};
    return;
  }
  if (!effort.empty()) body["reasoning_effort"] = effort;
  // To leave it out is not enough, as some models reason by default.
  if (!request.tools.empty() && has(provider.refused_fields, refused_effort_with_tools))
    body["reasoning_effort"] = "none";
  // llama-server and vLLM pass this to the chat template. Hosted services refuse it.
  if (seems_local(url, provider)) {
    body["chat_template_kwargs"] = {{"enable_thinking", request.think}};
  }
}

// Under tool_choice, llama-server lets any amount of prose come before the call. A schema does not, and leaves the
// prompt as it was.
void force_a_call(Json& body, const config::ProviderSettings& provider, const ChatRequest& request) {
  if (request.tools.empty() || (provider.is_llama_server && !has(provider.refused_fields, "response_format"))) {
    require_schema(body, "call", forced_call_schema(request));
  } else {
    // Only the string: LM Studio refuses an object here.
    body["tool_choice"] = "required";
  }
}

Json openai_body(const config::ProviderSettings& provider, const ChatRequest& request) {
  Json body{{"stream", true}, {"stream_options", {{"include_usage", true}}}};
  ask_for_thinking(body, openai_base(provider.base_url).value_or(Url{}), provider, request);
  if (!request.must_call.empty()) force_a_call(body, provider, request);
  if (!request.tools.empty()) body["tools"] = function_list(request.tools);
  return openai_completion_body(std::move(body), provider, request.messages, request.max_output_tokens);
}

std::vector<Json> openai_vectors(const Json& answer) {
  std::multimap<double, const Json*> by_index;
  for (const auto& each : field(answer, "data")) by_index.emplace(number_at(each, "index"), &field(each, "embedding"));
  std::vector<Json> vectors;
  vectors.reserve(by_index.size());
  for (const auto& [index, vector] : by_index) vectors.push_back(*vector);
  return vectors;
}

}  // namespace

Json openai_completion_body(Json body, const config::ProviderSettings& provider, std::span<const ChatMessage> messages,
                            std::int64_t max_tokens) {
  const Url url = openai_base(provider.base_url).value_or(Url{});
  body["model"] = provider.model;
  // OpenAI's reasoning models refuse the old name, and many other servers know no other.
  const bool new_name =
      url.host.ends_with(".openai.com") || is_azure(url) || has(provider.refused_fields, "max_tokens");
  if (max_tokens != 0) body[new_name ? "max_completion_tokens" : "max_tokens"] = max_tokens;
  if (provider.temperature) body["temperature"] = *provider.temperature;
  for (const auto& message : messages) body["messages"].push_back(openai_message(message, provider));
  return body;
}

void require_schema(Json& body, std::string_view name, const Json& schema) {
  body["response_format"] = {{"type", "json_schema"}, {"json_schema", {{"name", name}, {"schema", schema}}}};
}

template <>
WireFormat make_wire_format<config::ProviderType::openai>() {
  return {.title = "OpenAI",
          .base = openai_base,
          .headers = openai_headers,
          .chat = {.path = "/chat/completions",
                   .body = openai_body,
                   .read_event = read_openai_event,
                   .trim_echo = trim_openai_echo},
          .discovery = discovery_by_model_list(),
          .local_server = local_llama_server(),
          .embeddings = EmbeddingFormat{"/embeddings", openai_vectors},
          .refusals = {{"tool_choice"},
                       {"response_format"},
                       {"stream_options"},
                       {"chat_template_kwargs"},
                       {.name = "max_tokens", .wording = "max_completion_tokens", .only_if_sent = true},
                       {refused_effort_with_tools, "tools with reasoning_effort are not supported"},
                       {refused_bare_replies, "reasoning_content.* must be passed back|Missing .?reasoning_content"},
                       {"reasoning_content",
                        "(?i)(unsupported|unknown|unrecognized|extra).*reasoning_content|"
                        "reasoning_content.*(unsupported|not permitted|not allowed)"},
                       temperature_refusal}};
}

}  // namespace korun::llm
