#include "agent/llm/formats/ollama_server.hpp"
#include "agent/llm/formats/shared.hpp"
#include "util/os/environment.hpp"

namespace korun::llm {
namespace {

Result<Url> ollama_base(const std::string& written) {
  std::string address(trim(written.empty() ? variable("OLLAMA_HOST") : written));
  if (address.empty() || address.starts_with(':')) address.insert(0, "127.0.0.1");
  Url url = TRY(Url::parse(address));
  if (url.port.empty() && !address.contains("://")) url.port = "11434";
  for (const std::string_view ending : {"/", "/v1", "/api"}) {
    if (url.path.ends_with(ending)) url.path.erase(url.path.size() - ending.size());
  }
  return url;
}

Json ollama_message(const ChatMessage& message) {
  Json sent{{"role", role_name(message.role)}, {"content", message.text}};
  for (const auto& call : message.calls) {
    if (message.role == ChatMessage::Role::tool) {
      sent["tool_name"] = call.name;
      sent["tool_call_id"] = call.id;
    } else {
      const Json function{{"name", call.name}, {"arguments", arguments_to_send(call)}};
      sent["tool_calls"].push_back({{"id", call.id}, {"function", function}});
    }
  }
  return sent;
}

Json ollama_body(const config::ProviderSettings& provider, const ChatRequest& request) {
  Json options{{"num_ctx", provider.context_size}, {"num_predict", request.max_output_tokens}};
  if (provider.temperature) options["temperature"] = *provider.temperature;
  // Left to itself, Ollama drops the start of a long conversation and says nothing.
  Json body{{"model", provider.model}, {"stream", true}, {"truncate", false}, {"shift", false}, {"options", options}};
  body["think"] = request.think;
  if (request.think && !provider.reasoning_effort.empty()) body["think"] = provider.reasoning_effort;
  if (!request.must_call.empty()) body["format"] = forced_call_schema(request);
  if (!request.tools.empty()) body["tools"] = function_list(request.tools);
  for (const auto& message : request.messages) body["messages"].push_back(ollama_message(message));
  return body;
}

void read_ollama_event(const Json& event, PartialReply& partial) {
  const Json& message = field(event, "message");
  partial.reply.text += text_at(message, "content");
  partial.reply.thinking += text_at(message, "thinking");
  for (const auto& call : field(message, "tool_calls")) {
    const Json& function = field(call, "function");
    partial.calls.push_back({.call = {text_at(call, "id"), text_at(function, "name"), field(function, "arguments")}});
  }
  if (field(event, "done") != true) return;
  partial.finished = true;
  if (text_at(event, "done_reason") == "length") partial.reply.ending = ChatReply::Ending::cut_off;
  partial.reply.input_tokens = token_count(event, "prompt_eval_count");
  partial.reply.output_tokens = token_count(event, "eval_count");
}

std::vector<Json> ollama_vectors(const Json& answer) {
  const Json& vectors = field(answer, "embeddings");
  return {vectors.begin(), vectors.end()};
}

}  // namespace

template <>
WireFormat make_wire_format<config::ProviderType::ollama>() {
  return {.title = "Ollama",
          .server_name = "`ollama serve`",
          .base = ollama_base,
          // An Ollama that is too old to know `truncate` still drops a part of a long prompt.
          .chat = {.path = "/api/chat", .body = ollama_body, .read_event = read_ollama_event, .may_truncate = true},
          .discovery = ollama_discovery(),
          .local_server = local_ollama(),
          .embeddings = EmbeddingFormat{"/api/embed", ollama_vectors},
          .pull = pull_ollama_model,
          .refusals = {{"format"}, {"think"}}};
}

}  // namespace korun::llm
