#include "llm/chat.hpp"

#include "base/hash.hpp"
#include "llm/leaked_calls.hpp"
#include "llm/refusal.hpp"
#include "llm/stream.hpp"

namespace korun {
namespace {

constexpr int max_model_retries = 2;
constexpr Duration first_retry_pause{500};
constexpr Duration longest_retry_pause = std::chrono::minutes(2);

struct Exchange {
  Result<ChatReply> reply;
  std::optional<Duration> asked_pause;
  bool stalled = false;
};

std::optional<Duration> pause_asked_by(const HttpResponse& response) {
  if (const auto exact = parse_integer(response.header("retry-after-ms"))) return Duration(*exact);
  return parse_retry_after(response.header("retry-after"));
}

Exchange exchange_once(const ProviderSettings& provider, HttpRequest request, const Scope& scope) {
  ReplyStream stream(wire_of(provider));
  request.on_body = [&](std::string_view bytes) { return stream.feed(bytes); };
  const Stopwatch clock;
  auto response = send_http(request, scope);
  if (!response) {
    return {.reply = std::unexpected(error_of_transport(response.error(), provider)),
            .stalled = clock.elapsed() >= request.stall_timeout};
  }
  if (response->succeeded()) {
    if (auto reply = stream.finish()) return {*std::move(reply)};
    response->body = stream.complaint().empty() ? "its reply broke off, or is not a chat stream" : stream.complaint();
  }
  if (const auto ending = ending_of_refusal(response->body)) return {ChatReply{.ending = *ending}};
  return {std::unexpected(error_of_refusal(*response, provider)), pause_asked_by(*response)};
}

Result<ChatReply> exchange_with_retries(const ProviderSettings& provider, const HttpRequest& request,
                                        const Scope& scope) {
  for (int retries = 0;; ++retries) {
    auto [reply, asked_pause, stalled] = exchange_once(provider, request, scope);
    if (reply || reply.error().fault != Fault::unavailable || stalled || retries == max_model_retries) return reply;
    const Duration pause = asked_pause.value_or(first_retry_pause * (retries + 1));
    if (pause > longest_retry_pause) {
      return fail(Fault::unavailable, "{} (it asks for {})", reply.error().message, format_duration(pause));
    }
    if (!sleep_for(pause, scope.stop)) return fail(Fault::cancelled, "stopped");
  }
}

std::int64_t estimated_tokens(std::size_t bytes) { return static_cast<std::int64_t>((bytes + 3) / 4); }

std::int64_t estimated_output(const ChatReply& reply) {
  std::size_t bytes = reply.text.size() + reply.thinking.size();
  for (const auto& call : reply.calls) bytes += call.name.size() + dump_json(call.arguments).size();
  return estimated_tokens(bytes);
}

// An Ollama too old to know `truncate` cuts a long prompt to about half the window, and only its count shows it.
bool was_truncated(const ChatReply& reply, std::int64_t estimate, const ProviderSettings& provider) {
  return provider.type == ProviderSettings::Type::ollama && estimate > provider.context_size &&
         reply.input_tokens > 0 && reply.input_tokens < estimate * 3 / 5;
}

}  // namespace

Result<ChatReply> ask_model(const ProviderSettings& provider, const ChatRequest& request, const Scope& scope) {
  const WireFormat& wire = wire_of(provider);
  const HttpRequest http = TRY(provider_request(provider, wire.chat_path, wire.body(provider, request)));
  ChatReply reply = TRY(exchange_with_retries(provider, http, scope));
  if (reply.ending == ChatReply::Ending::overflow) return reply;

  const auto estimated_input = estimated_tokens(http.body.size());
  if (reply.output_tokens == 0) reply.output_tokens = estimated_output(reply);
  if (was_truncated(reply, estimated_input, provider)) {
    reply.ending = ChatReply::Ending::overflow;
    reply.calls.clear();
  }
  if (reply.input_tokens == 0) reply.input_tokens = estimated_input;
  recover_leaked_calls(reply, request.tools);
  for (auto& call : reply.calls) {
    // Mistral's templates accept only nine letters and digits.
    if (call.id.empty()) call.id = "c" + random_hex(4);
  }
  return reply;
}

Spend spend_of(const ChatReply& reply, const ProviderSettings& provider) {
  const double per_million = (static_cast<double>(reply.input_tokens) * provider.input_price) +
                             (static_cast<double>(reply.output_tokens) * provider.output_price);
  return {.tokens = reply.input_tokens + reply.output_tokens, .cost = per_million / 1e6};
}

}  // namespace korun
