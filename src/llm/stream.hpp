#pragma once

#include "llm/wire.hpp"

namespace korun {

// Builds a reply from server-sent events or from lines of JSON. The result does not depend on how the bytes are split.
class ReplyStream {
 public:
  explicit ReplyStream(const WireFormat& wire) : wire_(wire) {}

  // False once more bytes can change nothing.
  bool feed(std::string_view bytes);
  // Empty if the stream held an error or broke off. Calls are dropped from a reply that was cut off.
  std::optional<ChatReply> finish();
  // What the server sent in place of a reply, if anything.
  const std::string& complaint() const { return complaint_; }

 private:
  void take_line(std::string_view line);
  void take_event(std::string_view text);

  const WireFormat& wire_;
  ReplyDraft draft_;
  std::string line_;
  std::string data_;
  std::string complaint_;
};

}  // namespace korun
