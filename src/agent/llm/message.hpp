#pragma once

#include <functional>
#include <span>

#include "util/formats/json.hpp"

namespace korun::llm {

struct ToolSpec {
  std::string name;
  std::string description;
  Json parameters;  // a JSON schema
};

struct ToolCall {
  std::string id;
  std::string name;
  Json arguments;  // an object; null if the model wrote anything else
  Json echo;       // what the provider wants back with the call

  bool operator==(const ToolCall&) const = default;
};

struct ChatMessage {
  enum class Role { system, user, assistant, tool };

  Role role = Role::user;
  std::string text;
  std::vector<ToolCall> calls;  // an assistant's calls; for Role::tool, the one call that it answers
  Json echo;                    // signed thinking, which the provider wants back with the message

  bool operator==(const ChatMessage&) const = default;
};

struct ChatRequest {
  std::span<const ChatMessage> messages;
  std::span<const ToolSpec> tools;     // described to the model
  std::span<const ToolSpec> callable;  // whose calls are recovered from text; includes `tools`
  int max_output_tokens = 4096;        // thinking included
  bool think = false;
  int thinking_tokens = 4096;  // the cap, which holds for a model that thinks unasked too
  Strings must_call;           // if any, the reply is forced to be a call, of one of these where the server allows
  std::function<void(std::string_view)> on_text;    // the reply's prose as it arrives, without thinking or calls
  std::function<bool(std::string_view)> is_enough;  // given the text so far; true ends the reply there
};

struct ChatReply {
  enum class Ending {
    complete,
    cut_off,      // by the cap on output, or because it kept repeating itself
    garbled,      // it tried to call a tool, in a form that cannot be read
    overflow,     // the request does not fit the model's window
    overthought,  // its thinking ran past the cap
  };

  std::string text;  // without the model's thinking
  std::string thinking;
  std::vector<ToolCall> calls;
  Ending ending = Ending::complete;
  std::int64_t input_tokens = 0;
  std::int64_t output_tokens = 0;
  std::int64_t cached_tokens = 0;  // the part of the input that the server had kept
  std::int64_t stored_tokens = 0;  // the part that it charged extra to keep
  double billed = 0;               // what the server says that it cost
  Json echo;
  bool calls_were_text = false;
  bool from_llama_server = false;

  bool operator==(const ChatReply&) const = default;
};

}  // namespace korun::llm
