#pragma once

#include "agent/llm/message.hpp"

namespace korun::tools {

struct CheckedArguments {
  Json values;
  Strings unknown;  // names that the tool does not have; they stay among the values
};

// Takes other names and types where only one thing can be meant. The error shows the right form.
Result<CheckedArguments> check_arguments(const llm::ToolSpec& tool, const Json& given);

// Such as "git_log(count?: integer, path?)".
std::string signature_of(const llm::ToolSpec& tool);

}  // namespace korun::tools
