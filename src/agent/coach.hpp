#pragma once

#include <map>

#include "tools/registry.hpp"

namespace korun {

// Watches a conversation for the ways in which small models stray, and says what to tell them.
class Coach {
 public:
  // For a reply without calls. Empty when the conversation should end with it.
  std::optional<std::string> nudge_after(const ChatReply& reply);
  // Text to add to a call's result; usually none.
  std::string remark_on(const ToolCall& call, const ToolOutcome& outcome);
  bool going_in_circles() const { return going_in_circles_; }

 private:
  using Counts = std::map<std::string, int>;  // by the hash of a call and its result

  Counts edits_;
  Counts since_last_edit_;
  int nudges_since_last_edit_ = 0;
  bool checked_ = false;  // since the last edit, the model has run a command or been told to
  bool going_in_circles_ = false;
};

}  // namespace korun
