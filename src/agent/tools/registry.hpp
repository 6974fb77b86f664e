#pragma once

#include "agent/llm/message.hpp"
#include "agent/tools/tool_context.hpp"

namespace korun::tools {

struct ToolOutcome {
  enum class Kind {
    answered,
    refused,  // the text tells the model what to do instead
    edited,
    ran,
    asked,  // the text is a question for the user
  };

  Kind kind;
  std::string text;  // of bounded size
  std::string file;  // that it read or edited, if any
};

// One short line for the user, such as "editing src/a.py".
std::string describe_call(const llm::ToolCall& call);

}  // namespace korun::tools
