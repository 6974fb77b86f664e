#include "agent/llm/formats/model_list.hpp"
#include "agent/llm/formats/shared.hpp"

namespace korun::llm {
namespace {

constexpr int least_thinking_budget = 1024;
constexpr const char* refused_thinking_budget = "a budget for thinking";

Result<Url> anthropic_base(const std::string& written) {
  Url url = TRY(Url::parse(std::string(trim(written))));
  for (const std::string_view ending : {"/", "/messages", "/v1"}) {
    if (url.path.ends_with(ending)) url.path.erase(url.path.size() - ending.size());
  }
  url.path += "/v1";
  return url;
}

HttpHeaders anthropic_headers(const Url& /*url*/, const std::string& key) {
  HttpHeaders headers{{"anthropic-version", "2023-06-01"}};
  if (!key.empty()) headers["x-api-key"] = key;
  return headers;
}

void add_anthropic_blocks(const ChatMessage& message, Json& blocks) {
  if (message.role == ChatMessage::Role::tool) {
    for (const auto& call : message.calls) {
      blocks.push_back({{"type", "tool_result"}, {"tool_use_id", call.id}, {"content", message.text}});
    }
    return;
  }
  for (const auto& block : field(message.echo, "thinking_blocks")) blocks.push_back(block);
  if (!trim(message.text).empty()) blocks.push_back({{"type", "text"}, {"text", message.text}});
  for (const auto& call : message.calls) {
    blocks.push_back({{"type", "tool_use"}, {"id", call.id}, {"name", call.name}, {"input", arguments_to_send(call)}});
  }
}

// Thinking rules out both a temperature and a forced call.
void add_anthropic_sampling(Json& body, const config::ProviderSettings& provider, const ChatRequest& request) {
  if (!request.think) {
    if (provider.temperature) body["temperature"] = *provider.temperature;
    if (!request.must_call.empty() && !request.tools.empty()) body["tool_choice"] = {{"type", "any"}};
  } else if (!provider.reasoning_effort.empty() || has(provider.refused_fields, refused_thinking_budget)) {
    body["thinking"] = {{"type", "adaptive"}};
    if (!provider.reasoning_effort.empty()) body["output_config"] = {{"effort", provider.reasoning_effort}};
  } else {
    const int budget = std::max(request.thinking_tokens, least_thinking_budget);
    body["thinking"] = {{"type", "enabled"}, {"budget_tokens", budget}};
    body["max_tokens"] = std::max(request.max_output_tokens, budget + least_thinking_budget);
  }
}

// One cache mark keeps the tools and the system prompt between conversations. The one at the top level moves to the
// end of the history by itself, so no message is ever rewritten.
Json anthropic_body(const config::ProviderSettings& provider, const ChatRequest& request) {
  const Json mark{{"type", "ephemeral"}};
  Json body{
      {"model", provider.model}, {"stream", true}, {"max_tokens", request.max_output_tokens}, {"cache_control", mark}};
  add_anthropic_sampling(body, provider, request);
  for (const auto& tool : request.tools) {
    body["tools"].push_back(
        {{"name", tool.name}, {"description", tool.description}, {"input_schema", tool.parameters}});
  }
  Json turns = Json::array();
  for (const auto& message : request.messages) {
    if (message.role == ChatMessage::Role::system) {
      body["system"].push_back({{"type", "text"}, {"text", message.text}, {"cache_control", mark}});
      continue;
    }
    const char* role = message.role == ChatMessage::Role::assistant ? "assistant" : "user";
    if (turns.empty() || turns.back()["role"] != role) turns.push_back({{"role", role}, {"content", Json::array()}});
    add_anthropic_blocks(message, turns.back()["content"]);
  }
  body["messages"] = std::move(turns);
  return body;
}

// Counts are cumulative, and a later event may leave some out.
void read_anthropic_usage(const Json& usage, ChatReply& reply) {
  const auto fresh =
      std::max(reply.input_tokens - reply.cached_tokens - reply.stored_tokens, token_count(usage, "input_tokens"));
  reply.cached_tokens = std::max(reply.cached_tokens, token_count(usage, "cache_read_input_tokens"));
  reply.stored_tokens = std::max(reply.stored_tokens, token_count(usage, "cache_creation_input_tokens"));
  reply.input_tokens = fresh + reply.cached_tokens + reply.stored_tokens;
  reply.output_tokens = std::max(reply.output_tokens, token_count(usage, "output_tokens"));
}

void read_anthropic_delta(const Json& event, PartialReply& partial) {
  const Json& delta = field(event, "delta");
  partial.reply.text += text_at(delta, "text");
  partial.reply.thinking += text_at(delta, "thinking");
  for (auto& call : partial.calls) {
    if (call.index == number_at(event, "index")) call.argument_text += text_at(delta, "partial_json");
  }
  for (const char* key : {"thinking", "signature"}) {
    if (!delta.contains(key) || partial.reply.echo.is_null()) continue;
    Json& block = partial.reply.echo["thinking_blocks"].back();
    block[key] = text_at(block, key) + text_at(delta, key);
  }
}

void read_anthropic_event(const Json& event, PartialReply& partial) {
  const std::string type = text_at(event, "type");
  const Json& block = field(event, "content_block");
  if (text_at(block, "type").ends_with("thinking")) partial.reply.echo["thinking_blocks"].push_back(block);
  if (text_at(block, "type") == "tool_use") {
    partial.calls.push_back(
        {{text_at(block, "id"), text_at(block, "name"), field(block, "input")}, number_at(event, "index")});
  }
  if (type == "content_block_delta") read_anthropic_delta(event, partial);
  read_anthropic_usage(field(type == "message_start" ? field(event, "message") : event, "usage"), partial.reply);
  const std::string reason = text_at(field(event, "delta"), "stop_reason");
  if (reason == "max_tokens" || reason == "model_context_window_exceeded" || reason == "refusal") {
    partial.reply.ending = ChatReply::Ending::cut_off;
  }
  if (type == "message_stop") partial.finished = true;
}

}  // namespace

template <>
WireFormat make_wire_format<config::ProviderType::anthropic>() {
  return {.title = "Anthropic",
          .base = anthropic_base,
          .headers = anthropic_headers,
          .chat = {.path = "/messages",
                   .body = anthropic_body,
                   .read_event = read_anthropic_event,
                   .cache_write_factor = 1.25},
          .discovery = discovery_by_model_list(),
          .refusals = {{"tool_choice"},
                       {"cache_control"},
                       {refused_thinking_budget, R"(thinking\.type\.enabled\W* is not supported)"},
                       temperature_refusal}};
}

}  // namespace korun::llm
