#pragma once

#include "project/project.hpp"

// What is known of an IDE's chat, from the events of its plugin.
namespace korun::ops {

struct ChatActivity {
  std::string last_event;  // empty if there was none
  Time last_at;
  Time answered_at;
  std::string transcript;
};

// Since `since`, in windows of `ide` that may have the project open.
ChatActivity read_chat_activity(const std::string& ide, const Path& project, Time since);

struct ChatReflection {
  enum class State { working, finished, stuck, asking };
  State state = State::working;
  std::string summary;

  // In koru's keys.
  Json to_json() const;
};

// Asks the project's model how the chat stands. That times the next prompt, and never closes a ticket.
Result<ChatReflection> reflect_on_chat(const project::Project& project, const tickets::Ticket& ticket,
                                       const ChatActivity& activity);

}  // namespace korun::ops
