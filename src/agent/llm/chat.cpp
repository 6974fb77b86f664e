#include "agent/llm/chat.hpp"

#include <set>

#include "agent/llm/calls_as_text.hpp"
#include "agent/llm/discovery.hpp"
#include "agent/llm/refusal.hpp"
#include "agent/llm/stream.hpp"
#include "util/core/hash.hpp"

namespace korun::llm {
namespace {

constexpr int max_model_retries = 2;
constexpr Duration first_retry_pause{500};
constexpr Duration longest_retry_pause = std::chrono::minutes(2);

struct Exchange {
  Result<ChatReply> reply;
  HttpResponse refusal;
  bool stalled = false;
};

Json chat_body(const config::ProviderSettings& provider, ChatRequest request) {
  using enum config::ToolEncoding;
  std::vector<ChatMessage> rewritten;
  if (provider.tool_encoding != native) {
    rewritten = with_calls_as_text(request, provider.tool_encoding);
    request.messages = rewritten;
  }
  if (provider.tool_encoding == all_as_text) request.tools = {};
  Json body = wire_of(provider).chat.body(provider, request);
  for (const auto& name : provider.refused_fields) body.erase(name);
  return body;
}

Exchange exchange_once(const config::ProviderSettings& provider, const Json& body, const ChatRequest& request,
                       const Scope& scope) {
  auto http = provider_request(provider, wire_of(provider).chat.path, body);
  if (!http) return {std::unexpected(http.error())};
  ReplyStream stream(wire_of(provider), request);
  http->on_body = [&](std::string_view bytes) { return stream.feed(bytes); };
  const Stopwatch clock;
  auto response = send_http(*http, scope);
  if (!response) {
    return {.reply = std::unexpected(error_of_transport(response.error(), provider)),
            .stalled = clock.elapsed() >= http->stall_timeout};
  }
  if (response->succeeded()) {
    if (auto reply = stream.finish()) return {*std::move(reply)};
    response->body = stream.error().empty() ? "its reply broke off, or is not a chat stream" : stream.error();
  }
  if (const auto ending = ending_of_refusal(response->body)) return {ChatReply{.ending = *ending}, *response};
  return {std::unexpected(error_of_refusal(*response, provider)), *response};
}

Result<ChatReply> exchange_with_retries(config::ProviderSettings& provider, const ChatRequest& request,
                                        const Scope& scope) {
  for (int retries = 0;;) {
    const Json body = chat_body(provider, request);
    auto [reply, refusal, stalled] = exchange_once(provider, body, request, scope);
    if (reply && reply->ending == ChatReply::Ending::overflow) note_window(refusal.body, provider);
    if (reply) return reply;
    if (adapt_to_refusal(refusal, body, provider)) continue;
    // The server's list of models tells more than its 404.
    if (refusal.status == 404 && !provider.resolved) TRY(resolve_provider(provider, scope));
    const RetryAdvice advice = wire_of(provider).retry_advice(refusal);
    const bool may_pass = advice.should_retry.value_or(reply.error().fault == Fault::unavailable);
    if (!may_pass || stalled || retries == max_model_retries) return reply;
    const Duration pause = advice.delay.value_or(first_retry_pause * (retries + 1));
    if (pause > longest_retry_pause) {
      return fail(Fault::unavailable, "{} (it asks for {})", reply.error().message, format_duration(pause));
    }
    if (!sleep_for(pause, scope.stop)) return fail(Fault::cancelled, "stopped");
    ++retries;
  }
}

}  // namespace

Result<ChatReply> ask_model(config::ProviderSettings& provider, const ChatRequest& request, const Scope& scope) {
  ChatReply reply = TRY(exchange_with_retries(provider, request, scope));
  provider.is_llama_server = provider.is_llama_server || reply.from_llama_server;
  const WireFormat& wire = wire_of(provider);
  if (!provider.resolved) wire.discovery.learn(provider, scope);
  if (wire.chat.trim_echo != nullptr) wire.chat.trim_echo(provider, reply.echo);
  std::set<std::string> ids{""};
  for (auto& call : reply.calls) {
    // Mistral's templates accept only nine letters and digits.
    if (!ids.insert(call.id).second) call.id = "c" + random_hex(4);
  }
  return reply;
}

Spend spend_of(const ChatReply& reply, const config::ProviderSettings& provider) {
  const auto cached = static_cast<double>(std::min(reply.cached_tokens, reply.input_tokens));
  const double fresh = static_cast<double>(reply.input_tokens) - cached +
                       (static_cast<double>(reply.stored_tokens) * (wire_of(provider).chat.cache_write_factor - 1));
  const double per_million = (fresh * provider.input_price) + (cached * provider.cached_price) +
                             (static_cast<double>(reply.output_tokens) * provider.output_price);
  return {.tokens = reply.input_tokens + reply.output_tokens,
          .cost = reply.billed > 0 ? reply.billed : per_million / 1e6};
}

}  // namespace korun::llm
