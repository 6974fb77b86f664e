#pragma once

#include "agent/llm/message.hpp"

namespace korun::llm {

// Moves thinking that the model wrote into its text, between tags or in gpt-oss's channels, out of it.
void move_thinking_out(ChatReply& reply);

// Passes on a reply's prose while it is written, and holds back whatever may turn out to be thinking or a call.
class ProseStream {
 public:
  explicit ProseStream(std::function<void(std::string_view)> show) : show_(std::move(show)) {}

  // `text` is all that has arrived so far.
  void advance(std::string_view text);
  // Shows what is left of the reply's final prose.
  void finish(std::string_view prose);

  bool still_thinking() const { return !start_; }
  bool held_back(std::string_view text) const;

 private:
  std::function<void(std::string_view)> show_;
  std::optional<std::size_t> start_;  // of the prose in the text
  std::string shown_;
};

}  // namespace korun::llm
