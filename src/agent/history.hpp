#pragma once

#include "agent/llm/message.hpp"
#include "config/tool_settings.hpp"
#include "util/os/lock.hpp"

namespace korun::agent {

// What the user last asked for, which compaction must keep.
struct Turn {
  std::string prompt;
  config::Mode mode = config::Mode::edit;
  std::string typed;  // the user's own words behind it, saved for faces to show; empty if there are none
};

// A conversation's messages. With a file, each change is in it before the call returns: one JSON record to a line,
// readable by its owner alone, and locked against a second writer.
class History {
 public:
  // Reads what `file` holds, less a last line that a crash tore. With an empty path nothing is saved.
  static Result<History> open(const Path& file);

  const std::vector<llm::ChatMessage>& messages() const { return messages_; }
  const Turn& turn() const { return turn_; }
  // The calls of the last reply that have no result.
  std::vector<llm::ToolCall> unanswered() const;

  Result<> add(llm::ChatMessage message);
  // Adds the prompt as a message too.
  Result<> begin_turn(Turn turn);
  // The file keeps the old messages, for people to read.
  Result<> replace(std::vector<llm::ChatMessage> messages);

 private:
  Result<> load(std::string_view text);
  bool replay(const Json& record);
  Result<> save(const Json& record) const;

  Path path_;
  Fd file_;
  std::optional<FileLock> lock_;
  std::vector<llm::ChatMessage> messages_;
  Turn turn_;
};

}  // namespace korun::agent
