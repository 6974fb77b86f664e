#include "agent/gauge.hpp"

namespace korun::agent {
namespace {

// The tags around a message or a call.
constexpr std::size_t framing_bytes = 32;

double believable_rate(std::size_t bytes, std::int64_t tokens) {
  return std::clamp(static_cast<double>(tokens) / static_cast<double>(std::max<std::size_t>(bytes, 1)), 0.15, 1.5);
}

std::size_t json_bytes(const Json& value) {
  if (value.is_string()) return value.get_ref<const std::string&>().size();
  constexpr std::size_t key_bytes = 12;
  std::size_t bytes = 0;
  if (!value.is_structured()) return bytes;
  for (const auto& each : value) bytes += key_bytes + json_bytes(each);
  return bytes;
}

}  // namespace

std::size_t prompt_bytes(const llm::ChatMessage& message) {
  std::size_t bytes = framing_bytes + message.text.size() + json_bytes(message.echo);
  for (const auto& call : message.calls) bytes += framing_bytes + json_bytes(call.arguments);
  return bytes;
}

std::size_t prompt_bytes(std::span<const llm::ChatMessage> messages) {
  std::size_t bytes = 0;
  for (const auto& message : messages) bytes += prompt_bytes(message);
  return bytes;
}

std::size_t prompt_bytes(std::span<const llm::ToolSpec> tools) {
  std::size_t bytes = 0;
  for (const auto& tool : tools) bytes += (2 * framing_bytes) + tool.description.size() + json_bytes(tool.parameters);
  return bytes;
}

std::int64_t TokenGauge::tokens_in(std::size_t bytes) const {
  return static_cast<std::int64_t>(static_cast<double>(bytes) * rate_);
}

std::size_t TokenGauge::bytes_for(std::int64_t tokens) const {
  return static_cast<std::size_t>(static_cast<double>(std::max<std::int64_t>(tokens, 0)) / rate_);
}

// The next request is this one and a little more, so the latest rate is better than an average.
void TokenGauge::calibrate(std::size_t bytes, std::int64_t tokens) {
  rate_ = believable_rate(bytes, tokens);
  last_bytes_ = bytes;
  last_tokens_ = tokens;
}

void TokenGauge::raise(std::size_t bytes, std::int64_t tokens) {
  rate_ = std::max(rate_, believable_rate(bytes, tokens));
}

bool TokenGauge::shows_truncation(std::size_t bytes, std::int64_t tokens, int window) const {
  const bool fell = bytes > last_bytes_ && tokens < last_tokens_ * 9 / 10;
  return tokens > 0 && (fell || (tokens_in(bytes) > window && tokens < tokens_in(bytes) * 3 / 5));
}

}  // namespace korun::agent
