#pragma once

#include "config/tool_settings.hpp"
#include "domain/event.hpp"
#include "util/core/time.hpp"

namespace korun::chat {

// A project's saved conversations, by name, the latest first.
Strings saved_conversations(const Path& state);
// Fault::bad_input for a name that could not be a file's.
Result<Path> conversation_file(const Path& state, const std::string& name);
std::string new_conversation_name();

struct SavedConversation {
  std::optional<config::Mode> mode;  // of its last turn
  Strings prompts;                   // as the user typed them
  std::vector<Event> events;         // that show it all again, with what compaction has dropped
};

// Empty for a file that does not exist. A line that cannot be read is passed over.
Result<SavedConversation> read_conversation(const Path& file);

struct RecentConversation {
  std::string name;
  std::string title;  // the start of its first prompt
  Time changed;
};

// The project's last 30 in which the user has said anything, the latest first.
Result<std::vector<RecentConversation>> recent_conversations(const Path& project);

}  // namespace korun::chat
