#pragma once

#include "agent/llm/prose.hpp"
#include "agent/llm/wire.hpp"

namespace korun::llm {

// Hands each whole line to `take`, and keeps the rest in `unfinished`.
void take_lines(std::string_view bytes, std::string& unfinished, const std::function<void(std::string_view)>& take);

// Builds a reply from server-sent events or from lines of JSON. The result does not depend on how the bytes are split.
class ReplyStream {
 public:
  // Both must outlive the stream.
  ReplyStream(const WireFormat& wire, const ChatRequest& request)
      : wire_(wire), request_(request), prose_(request.on_text) {}

  // False once more bytes can change nothing.
  bool feed(std::string_view bytes);
  // Empty if the stream held an error or broke off. Calls that were written as text are recovered, and those of a
  // reply that was cut off are dropped.
  std::optional<ChatReply> finish();
  // What the server sent in place of a reply, if anything.
  const std::string& error() const { return error_; }

 private:
  void take_line(std::string_view line);
  void take_event(std::string_view text);
  void stop_early_if_needed();

  const WireFormat& wire_;
  const ChatRequest& request_;
  ProseStream prose_;
  PartialReply partial_;
  std::string line_;
  std::string data_;
  std::string error_;
  std::size_t examined_ = 0;  // the length of the text when it was last searched for repetition
  bool stopped_early_ = false;
};

}  // namespace korun::llm
