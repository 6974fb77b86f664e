#pragma once

#include "config/tool_settings.hpp"
#include "journal/remarks.hpp"

namespace korun::chat {

struct ChatStatus {
  config::Mode mode = config::Mode::plan;
  std::string model;         // empty until one is named or found
  std::int64_t context = 0;  // tokens
  std::int64_t window = 0;   // zero until this conversation's first reply
  std::int64_t input = 0;    // tokens since the start
  std::int64_t cached = 0;   // the part of those that the server had kept
  double cost = 0;
  std::size_t indexed = 0;  // passages
  std::size_t to_index = 0;

  void note(const Event& event);
};

Tone tone_of(config::Mode mode);
// The mode, the model, and then each figure that there is.
std::vector<Phrase> status_phrases(const ChatStatus& status);

}  // namespace korun::chat
