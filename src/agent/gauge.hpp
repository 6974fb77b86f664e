#pragma once

#include "agent/llm/message.hpp"

namespace korun::agent {

// About as many bytes as a chat template makes of it.
std::size_t prompt_bytes(const llm::ChatMessage& message);
std::size_t prompt_bytes(std::span<const llm::ChatMessage> messages);
std::size_t prompt_bytes(std::span<const llm::ToolSpec> tools);

// Turns bytes into tokens, at the rate that the server's own counts have shown.
class TokenGauge {
 public:
  std::int64_t tokens_in(std::size_t bytes) const;
  std::size_t bytes_for(std::int64_t tokens) const;

  // The server counted `tokens` in a request of `bytes`.
  void calibrate(std::size_t bytes, std::int64_t tokens);
  // The server refused a request of `bytes`, so it held at least `tokens`.
  void raise(std::size_t bytes, std::int64_t tokens);
  // The history was shortened, so the next count may be lower.
  void forget_last_count() { last_tokens_ = 0; }
  // Whether a count shows that the server read only a part of the request: it has fallen although the request grew,
  // or is far too low for one that cannot have fitted.
  bool shows_truncation(std::size_t bytes, std::int64_t tokens, int window) const;

 private:
  double rate_ = 0.28;  // tokens for a byte of code and English
  std::size_t last_bytes_ = 0;
  std::int64_t last_tokens_ = 0;
};

}  // namespace korun::agent
